/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The algorithms of VPI 2.4, each of which has a function vpiSubmitNAME(). The
 * two vpiSubmitHostFunction calls use no engine, and are left alone.
 */
#ifndef XS_VPI_CALLS_H
#define XS_VPI_CALLS_H

/* clang-format off */
#define XS_VPI_ALGORITHMS(f) \
	f(BackgroundSubtractor) \
	f(BilateralFilter) \
	f(BoxFilter) \
	f(BruteForceMatcher) \
	f(CannyEdgeDetector) \
	f(ConvertImageFormat) \
	f(ConvertImageFormatPyramid) \
	f(Convolution) \
	f(Dilate) \
	f(EqualizeHist) \
	f(Erode) \
	f(ExtractColorNameFeatures) \
	f(ExtractHOGFeatures) \
	f(FASTCornerDetector) \
	f(FFT) \
	f(GaussianFilter) \
	f(GaussianPyramidGenerator) \
	f(HarrisCornerDetector) \
	f(Histogram) \
	f(IFFT) \
	f(ImageFlip) \
	f(ImageStats) \
	f(KLTFeatureTracker) \
	f(LaplacianPyramidGenerator) \
	f(MedianFilter) \
	f(MinMaxLoc) \
	f(MixChannels) \
	f(ORBDescriptorExtractor) \
	f(ORBFeatureDetector) \
	f(OpticalFlowDense) \
	f(OpticalFlowDensePyramid) \
	f(OpticalFlowPyrLK) \
	f(PerspectiveWarp) \
	f(Remap) \
	f(Rescale) \
	f(SeparableConvolution) \
	f(StereoDisparityEstimator) \
	f(TemplateMatching) \
	f(TemporalNoiseReduction) \
	f(TransformEstimator)
/* clang-format on */

#endif /* XS_VPI_CALLS_H */
