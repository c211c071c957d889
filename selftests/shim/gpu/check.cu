// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Usage: check result|suspend|time|p99 WORK
 *
 * result	prints a checksum of what tasks on two streams computed
 * suspend	succeeds if a task finishes only once its stream is resumed
 * time		prints the median nanoseconds of a task
 * p99		prints an urgent task's P99 beside other work, over that alone
 */
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include "lib/include/xsched/libxsched.h"

#define MUST(call) must(!(call), #call)

using namespace std::chrono;

static const int SIDE = 1024, CELLS = SIDE * SIDE, BLOCK = 256;
static const int COMMANDS = 50, GRAPH_NODES = 5, SAMPLES = 300;
/* A slow GPU gives fewer samples. */
static const seconds SAMPLING(5);
static std::string work;

static void must(bool good, const char *what)
{
	if (good)
		return;
	fprintf(stderr, "failed: %s\n", what);
	_Exit(1);
}

/* Any loss, repeat or swap of a launch shows in the cells. */
__global__ void fold(unsigned int *cells, unsigned int value)
{
	unsigned int at = blockIdx.x * blockDim.x + threadIdx.x;
	unsigned int cell = cells[at];

	for (int i = 0; i < 500; i++)
		cell = (cell ^ cell >> 7) * 31 + value + at;
	cells[at] = cell;
}

__global__ void empty()
{
}

/* A stream, with all that its tasks need. */
struct lane {
	cudaStream_t stream = work == "legacy" ? cudaStreamLegacy :
						 cudaStreamPerThread;
	cudaGraphExec_t graph = nullptr;
	cublasHandle_t blas;
	unsigned int *cells;
	float *matrix;

	lane()
	{
		std::vector<float> values(CELLS);

		if (work != "legacy" && work != "per-thread")
			MUST(cudaStreamCreateWithFlags(&stream,
						       cudaStreamNonBlocking));
		for (int i = 0; i < CELLS; i++)
			values[i] = i % 7;
		MUST(cudaMalloc(&cells, CELLS * sizeof(*cells)));
		MUST(cudaMalloc(&matrix, CELLS * sizeof(*matrix)));
		MUST(cudaMemcpyAsync(matrix, values.data(),
				     CELLS * sizeof(*matrix),
				     cudaMemcpyHostToDevice, stream));
		MUST(cudaMemsetAsync(cells, 0, CELLS * sizeof(*cells), stream));
		MUST(cublasCreate(&blas));
		MUST(cublasSetStream(blas, stream));
		if (work == "graph")
			capture();
		task();
	}

	/* Behind work that is unfinished, so that the shim polls meanwhile. */
	void capture()
	{
		cudaGraph_t captured;

		for (int i = 0; i < 4 * COMMANDS; i++)
			launch(i);
		MUST(cudaStreamBeginCapture(stream,
					    cudaStreamCaptureModeGlobal));
		for (int i = 0; i < GRAPH_NODES; i++)
			launch(i);
		std::this_thread::sleep_for(milliseconds(20));
		MUST(cudaStreamEndCapture(stream, &captured));
		MUST(cudaGraphInstantiateWithFlags(&graph, captured, 0));
	}

	void launch(int value)
	{
		fold<<<CELLS / BLOCK, BLOCK, 0, stream>>>(cells, value);
	}

	void multiply()
	{
		const float one = 1;

		MUST(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE,
				 SIDE, &one, matrix, SIDE, matrix, SIDE, &one,
				 (float *)cells, SIDE));
	}

	/* Returns its nanoseconds. */
	double task()
	{
		int commands = work == "empty" ? 1 : COMMANDS;
		auto began = steady_clock::now();

		for (int i = 0; i < commands; i += graph ? GRAPH_NODES : 1) {
			if (graph)
				MUST(cudaGraphLaunch(graph, stream));
			else if (work == "cublas")
				multiply();
			else if (work == "empty")
				empty<<<1, 1, 0, stream>>>();
			else
				launch(i);
		}
		MUST(cudaGetLastError());
		MUST(cudaStreamSynchronize(stream));
		return nanoseconds(steady_clock::now() - began).count();
	}

	unsigned int checksum()
	{
		std::vector<unsigned int> values(CELLS);
		unsigned int sum = 0;

		MUST(cudaMemcpy(values.data(), cells, CELLS * sizeof(*cells),
				cudaMemcpyDeviceToHost));
		for (unsigned int value : values)
			sum = sum * 31 + value;
		return sum;
	}

	double percentile(int percent, bool pause)
	{
		size_t samples = work == "empty" ? 100 * SAMPLES : SAMPLES;
		auto until = steady_clock::now() + SAMPLING;
		std::vector<double> ns;

		do {
			ns.push_back(task());
			if (pause)
				std::this_thread::sleep_for(
					nanoseconds((long)ns.back()));
		} while (ns.size() < samples && steady_clock::now() < until);
		std::sort(ns.begin(), ns.end());
		return ns[(ns.size() - 1) * percent / 100];
	}
};

static void result()
{
	lane first, second;
	std::thread other([&] {
		for (int i = 0; i < 10; i++)
			second.task();
	});

	for (int i = 0; i < 20; i++)
		first.task();
	other.join();
	printf("%08x%08x\n", first.checksum(), second.checksum());
}

static void suspend()
{
	std::atomic<bool> done(false);
	lane only;

	MUST(xsched_suspend(only.stream));
	std::thread other([&] {
		only.task();
		done = true;
	});
	std::this_thread::sleep_for(seconds(1));
	must(!done, "a suspended stream stands still");
	MUST(xsched_resume(only.stream));
	other.join();
}

static void p99()
{
	std::atomic<bool> done(false);
	lane urgent, background;

	if (getenv("XSCHED_METHOD"))
		MUST(xsched_set_hint(urgent.stream, XSCHED_HINT_PRIORITY, 1));
	double alone = urgent.percentile(99, true);
	std::thread other([&] {
		while (!done)
			background.task();
	});
	printf("%.3f\n", urgent.percentile(99, true) / alone);
	done = true;
	other.join();
}

int main(int argc, char **argv)
{
	must(argc == 3, "check result|suspend|time|p99 WORK");
	std::string what = argv[1];

	work = argv[2];
	if (what == "result")
		result();
	else if (what == "suspend")
		suspend();
	else if (what == "p99")
		p99();
	else
		printf("%.0f\n", lane().percentile(50, false));
	return 0;
}
