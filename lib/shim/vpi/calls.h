/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The functions of VPI 2.4 that the shim wraps or calls, in the form of
 * ../interpose/table.h. Handlers begin with xs_vpi_.
 *
 * An algorithm takes a stream, its backends, and then an image or a payload,
 * which sets its size. The two vpiSubmitHostFunction calls use no device, and
 * are left alone.
 */
#define ALGORITHM(name) WRAP(name, ANY, submit, a1, (uintptr_t)a2, object(a3))

/* clang-format off */
ALGORITHM(vpiSubmitBackgroundSubtractor)
ALGORITHM(vpiSubmitBilateralFilter)
ALGORITHM(vpiSubmitBoxFilter)
ALGORITHM(vpiSubmitBruteForceMatcher)
ALGORITHM(vpiSubmitCannyEdgeDetector)
ALGORITHM(vpiSubmitConvertImageFormat)
ALGORITHM(vpiSubmitConvertImageFormatPyramid)
ALGORITHM(vpiSubmitConvolution)
ALGORITHM(vpiSubmitDilate)
ALGORITHM(vpiSubmitEqualizeHist)
ALGORITHM(vpiSubmitErode)
ALGORITHM(vpiSubmitExtractColorNameFeatures)
ALGORITHM(vpiSubmitExtractHOGFeatures)
ALGORITHM(vpiSubmitFASTCornerDetector)
ALGORITHM(vpiSubmitFFT)
ALGORITHM(vpiSubmitGaussianFilter)
ALGORITHM(vpiSubmitGaussianPyramidGenerator)
ALGORITHM(vpiSubmitHarrisCornerDetector)
ALGORITHM(vpiSubmitHistogram)
ALGORITHM(vpiSubmitIFFT)
ALGORITHM(vpiSubmitImageFlip)
ALGORITHM(vpiSubmitImageStats)
ALGORITHM(vpiSubmitKLTFeatureTracker)
ALGORITHM(vpiSubmitLaplacianPyramidGenerator)
ALGORITHM(vpiSubmitMedianFilter)
ALGORITHM(vpiSubmitMinMaxLoc)
ALGORITHM(vpiSubmitMixChannels)
ALGORITHM(vpiSubmitORBDescriptorExtractor)
ALGORITHM(vpiSubmitORBFeatureDetector)
ALGORITHM(vpiSubmitOpticalFlowDense)
ALGORITHM(vpiSubmitOpticalFlowDensePyramid)
ALGORITHM(vpiSubmitOpticalFlowPyrLK)
ALGORITHM(vpiSubmitPerspectiveWarp)
ALGORITHM(vpiSubmitRemap)
ALGORITHM(vpiSubmitRescale)
ALGORITHM(vpiSubmitSeparableConvolution)
ALGORITHM(vpiSubmitStereoDisparityEstimator)
ALGORITHM(vpiSubmitTemplateMatching)
ALGORITHM(vpiSubmitTemporalNoiseReduction)
ALGORITHM(vpiSubmitTransformEstimator)

WRAP(vpiStreamSync, 1, sync, a1)
OWN(vpiStreamDestroy, 0)
OWN(vpiContextDestroy, 0)

USED(vpiStreamFlush)
USED(vpiEventCreate)
USED(vpiEventDestroy)
USED(vpiEventRecord)
USED(vpiEventQuery)
USED(vpiContextGetCurrent)
USED(vpiContextPush)
USED(vpiContextPop)
/* clang-format on */
