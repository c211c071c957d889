// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libhccl.so: communicators. */
#include <errno.h>
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "comm.h"

#define SECOND 1000000000LL

static long setting(const char *name, long otherwise)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 10) : otherwise;
}

/* Older chips count it in steps of 68 s, and cannot turn it off. */
static long exec_timeout(void)
{
	long seconds = setting("HCCL_EXEC_TIMEOUT", 1836);

	if (cann_soc_is("Ascend910B"))
		return seconds;
	return seconds < 68 ? 68 : seconds / 68 * 68;
}

static int join(const void *name, size_t size, uint32_t ranks, uint32_t rank,
		void **comm)
{
	int64_t patience = setting("HCCL_CONNECT_TIMEOUT", 120) * SECOND;
	struct cann_context *context = cann_current();
	struct comm *made;
	int err;

	if (!context)
		return HCCL_E_RUNTIME;
	made = vaccel_alloc(sizeof(*made), CANN_COMM);
	if (!made)
		return HCCL_E_MEMORY;
	err = vaccel_comm_join(name, size, ranks, rank, patience, &made->peers);
	if (err) {
		cann_destroy(made, CANN_COMM);
		return err == -ETIMEDOUT ? HCCL_E_TIMEOUT : HCCL_E_PARA;
	}
	made->ranks = ranks;
	made->rank = rank;
	made->device = context->physical;
	made->timeout_ns = exec_timeout() * SECOND;
	made->two_rings = setting("STANDIN_HCCL_RINGS", 1) > 1;
	*comm = made;
	return 0;
}

int HcclGetRootInfo(struct hccl_root_info *root)
{
	if (!root)
		return HCCL_E_PTR;
	memset(root, 0, sizeof(*root));
	snprintf(root->internal, sizeof(root->internal), "%d_%llu", getpid(),
		 (unsigned long long)vaccel_now());
	return 0;
}

int HcclCommInitRootInfo(uint32_t ranks, const struct hccl_root_info *root,
			 uint32_t rank, void **comm)
{
	if (!root || !comm)
		return HCCL_E_PTR;
	return join(root, sizeof(*root), ranks, rank, comm);
}

int HcclCommInitRootInfoConfig(uint32_t ranks,
			       const struct hccl_root_info *root, uint32_t rank,
			       const void *config, void **comm)
{
	return HcclCommInitRootInfo(ranks, root, rank, comm);
}

static const char *text_of(struct json_object *object, const char *key)
{
	object = json_object_object_get(object, key);
	if (!json_object_is_type(object, json_type_string))
		return "";
	return json_object_get_string(object);
}

static bool has_number(struct json_object *object, const char *key, uint32_t n)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", n);
	return !strcmp(text_of(object, key), text);
}

static struct json_object *item(struct json_object *object, const char *key,
				size_t i)
{
	object = json_object_object_get(object, key);
	if (!json_object_is_type(object, json_type_array))
		return NULL;
	return json_object_array_get_idx(object, i);
}

/* 0 unless the table is usable, and puts @rank on this physical device. */
static uint32_t count_ranks(struct json_object *table, uint32_t rank,
			    uint32_t physical)
{
	struct json_object *server, *device;
	uint32_t ranks = 0;
	bool found = false;

	for (size_t i = 0; (server = item(table, "server_list", i)); i++) {
		for (size_t j = 0; (device = item(server, "device", j)); j++) {
			ranks++;
			found |= has_number(device, "rank_id", rank) &&
				 has_number(device, "device_id", physical);
		}
	}
	if (!found || strcmp(text_of(table, "status"), "completed") != 0)
		return 0;
	return ranks;
}

int HcclCommInitClusterInfo(const char *table, uint32_t rank, void **comm)
{
	struct cann_context *context = cann_current();
	struct json_object *json;
	int size, err;
	char *name;

	if (!table || !comm)
		return HCCL_E_PTR;
	if (!context)
		return HCCL_E_RUNTIME;
	json = json_object_from_file(table);
	size = asprintf(&name, "%s %s", getenv("JOB_ID") ?: "",
			json_object_to_json_string(json));
	err = HCCL_E_MEMORY;
	if (size >= 0) {
		err = join(name, size,
			   count_ranks(json, rank, context->physical), rank,
			   comm);
		free(name);
	}
	json_object_put(json);
	return err;
}

int HcclCommInitClusterInfoConfig(const char *table, uint32_t rank,
				  void *config, void **comm)
{
	return HcclCommInitClusterInfo(table, rank, comm);
}

int HcclCommDestroy(void *comm)
{
	if (!cann_is(comm, CANN_COMM))
		return HCCL_E_PTR;
	vaccel_comm_leave(((struct comm *)comm)->peers);
	ring_destroy(&((struct comm *)comm)->ring);
	return cann_destroy(comm, CANN_COMM);
}

int HcclGetRankSize(void *comm, uint32_t *ranks)
{
	if (!cann_is(comm, CANN_COMM) || !ranks)
		return HCCL_E_PTR;
	*ranks = ((struct comm *)comm)->ranks;
	return 0;
}

int HcclGetRankId(void *comm, uint32_t *rank)
{
	if (!cann_is(comm, CANN_COMM) || !rank)
		return HCCL_E_PTR;
	*rank = ((struct comm *)comm)->rank;
	return 0;
}
