// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The stand-in HIP by itself: the rules that the shim's tests rely on. */
#include "selftests/module/vaccel/test.h"
#include "tools/testbed/standin/hip/standin.h"

TEST(asking_about_an_earlier_event_spoils_a_capture)
{
	hipStreamCaptureMode relaxed = hipStreamCaptureModeRelaxed;
	hipEvent_t earlier, unrelated;
	hipStream_t stream, other;
	hipGraph_t graph;

	OK(hipThreadExchangeStreamCaptureMode(&relaxed));
	OK(hipStreamCreate(&stream));
	OK(hipStreamCreate(&other));
	OK(hipEventCreateWithFlags(&earlier, 0));
	OK(hipEventCreateWithFlags(&unrelated, 0));
	OK(hipEventRecord(earlier, stream));
	OK(hipEventRecord(unrelated, other));

	OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
	OK(hipEventQuery(unrelated));
	OK(hipStreamEndCapture(stream, &graph));

	OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
	EXPECT_EQ(hipErrorCapturedEvent, hipEventQuery(earlier));
	EXPECT_EQ(hipErrorStreamCaptureInvalidated,
		  hipStreamEndCapture(stream, &graph));
	OK(hipEventQuery(earlier));
}

TEST(the_null_stream_waits_only_for_blocking_ones)
{
	hipStream_t blocking, apart;
	unsigned int flags;
	uint32_t *word;

	OK(hipHostMalloc((void **)&word, sizeof(*word), 0));
	OK(hipStreamCreate(&blocking));
	OK(hipStreamCreateWithFlags(&apart, hipStreamNonBlocking));
	OK(hipStreamGetFlags(apart, &flags));
	EXPECT_EQ(hipStreamNonBlocking, flags);

	OK(hipStreamWaitValue32(apart, word, 2, 0, UINT32_MAX));
	OK(hipStreamQuery(NULL));
	OK(hipStreamWaitValue32(blocking, word, 1, 0, UINT32_MAX));
	EXPECT_EQ(hipErrorNotReady, hipStreamQuery(NULL));
	__atomic_store_n(word, 1, __ATOMIC_RELEASE);
	OK(hipStreamSynchronize(NULL));
	EXPECT_EQ(hipErrorNotReady, hipStreamQuery(apart));
}

TEST(nested_calls_are_not_counted)
{
	uint32_t from = 1, to;

	OK(hipMemcpy(&to, &from, sizeof(to), hipMemcpyDefault));
	OK(hipGetLastError());
	EXPECT_EQ(2, standin_calls());
}

VACCEL_TEST_MAIN("level=1")
