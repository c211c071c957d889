/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The stand-in CANN's libhccl.so. Once all its ranks are there, a collective
 * takes 20 us, and 1 ns for each byte of its count. Its tag is its number in
 * the communicator, from 1. Buffers are device memory.
 */
#ifndef STANDIN_CANN_HCCL_H
#define STANDIN_CANN_HCCL_H

#include "tools/testbed/standin/cann/acl.h"

#pragma GCC visibility push(default)

/* With STANDIN_HCCL_RINGS=2, each ring does this before a collective. */
#define HCCL_RING_STEPS 14
#define HCCL_RING_STEP_NS 200000
#define HCCL_RING_TAG 0x4196

enum {
	HCCL_SUCCESS = 0,
	HCCL_E_PARA = 1,
	HCCL_E_PTR = 2,
	HCCL_E_MEMORY = 3,
	HCCL_E_INTERNAL = 4,
	HCCL_E_NOT_SUPPORT = 5,
	HCCL_E_TIMEOUT = 9,
	HCCL_E_RUNTIME = 15,
};

enum {
	HCCL_REDUCE_SUM,
	HCCL_REDUCE_PROD,
	HCCL_REDUCE_MAX,
	HCCL_REDUCE_MIN
};

enum {
	HCCL_DATA_TYPE_INT8,
	HCCL_DATA_TYPE_INT16,
	HCCL_DATA_TYPE_INT32,
	HCCL_DATA_TYPE_FP16,
	HCCL_DATA_TYPE_FP32,
	HCCL_DATA_TYPE_INT64,
	HCCL_DATA_TYPE_UINT64,
	HCCL_DATA_TYPE_UINT8,
	HCCL_DATA_TYPE_UINT16,
	HCCL_DATA_TYPE_UINT32,
	HCCL_DATA_TYPE_FP64,
	HCCL_DATA_TYPE_BFP16,
};

enum {
	HCCL_SEND,
	HCCL_RECV
};

struct hccl_root_info {
	char internal[4108];
};

struct hccl_send_recv_item {
	int direction;
	void *buffer;
	uint64_t count;
	int type;
	uint32_t peer;
};

int HcclGetRootInfo(struct hccl_root_info *root);
int HcclCommInitRootInfo(uint32_t ranks, const struct hccl_root_info *root,
			 uint32_t rank, void **comm);
int HcclCommInitRootInfoConfig(uint32_t ranks,
			       const struct hccl_root_info *root, uint32_t rank,
			       const void *config, void **comm);
/* Jobs with equal tables that set up at once must differ in $JOB_ID. */
int HcclCommInitClusterInfo(const char *table, uint32_t rank, void **comm);
int HcclCommInitClusterInfoConfig(const char *table, uint32_t rank,
				  void *config, void **comm);
int HcclCommDestroy(void *comm);
int HcclGetRankSize(void *comm, uint32_t *ranks);
int HcclGetRankId(void *comm, uint32_t *rank);

int HcclAllReduce(void *send, void *recv, uint64_t count, int type, int op,
		  void *comm, void *stream);
int HcclBroadcast(void *buffer, uint64_t count, int type, uint32_t root,
		  void *comm, void *stream);
int HcclAllGather(void *send, void *recv, uint64_t count, int type, void *comm,
		  void *stream);
int HcclReduceScatter(void *send, void *recv, uint64_t count, int type, int op,
		      void *comm, void *stream);
int HcclReduce(void *send, void *recv, uint64_t count, int type, int op,
	       uint32_t root, void *comm, void *stream);
int HcclScatter(void *send, void *recv, uint64_t count, int type, uint32_t root,
		void *comm, void *stream);
int HcclAlltoAll(const void *send, uint64_t send_count, int send_type,
		 const void *recv, uint64_t recv_count, int recv_type,
		 void *comm, void *stream);
/* Counts and offsets are a uint64_t for each rank, in elements. */
int HcclAlltoAllV(const void *send, const void *send_counts,
		  const void *send_offsets, int send_type, const void *recv,
		  const void *recv_counts, const void *recv_offsets,
		  int recv_type, void *comm, void *stream);
int HcclAlltoAllVC(const void *send, const void *matrix, int send_type,
		   const void *recv, int recv_type, void *comm, void *stream);
int HcclAllGatherV(void *send, uint64_t count, void *recv, const void *counts,
		   const void *offsets, int type, void *comm, void *stream);
int HcclReduceScatterV(void *send, const void *counts, const void *offsets,
		       void *recv, uint64_t count, int type, int op, void *comm,
		       void *stream);
int HcclSend(void *buffer, uint64_t count, int type, uint32_t peer, void *comm,
	     void *stream);
int HcclRecv(void *buffer, uint64_t count, int type, uint32_t peer, void *comm,
	     void *stream);
int HcclBatchSendRecv(struct hccl_send_recv_item *items, uint32_t count,
		      void *comm, void *stream);
int HcclBarrier(void *comm, void *stream);

#pragma GCC visibility pop

#endif /* STANDIN_CANN_HCCL_H */
