// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The shim's constants and structures, against Level Zero's header. */
#include <level_zero/ze_api.h>

#include "lib/shim/levelzero/types.h"
#include "selftests/lib/layout.h"

SAME(XS_ZE_NOT_READY, ZE_RESULT_NOT_READY);
SAME(XS_ZE_UNSUPPORTED, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
SAME(XS_ZE_LIST_DESC, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
SAME(XS_ZE_POOL_DESC, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
SAME(XS_ZE_EVENT_DESC, ZE_STRUCTURE_TYPE_EVENT_DESC);
SAME(XS_ZE_FENCE_DESC, ZE_STRUCTURE_TYPE_FENCE_DESC);
SAME(XS_ZE_PCI_PROPERTIES, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
SAME(XS_ZE_SYNCHRONOUS, ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
SAME(XS_ZE_HOST_VISIBLE, ZE_EVENT_POOL_FLAG_HOST_VISIBLE);

SAME_SIZE(xs_ze_queue_desc, ze_command_queue_desc_t);
SAME_FIELD(xs_ze_queue_desc, ordinal, ze_command_queue_desc_t, ordinal);
SAME_FIELD(xs_ze_queue_desc, mode, ze_command_queue_desc_t, mode);
SAME_SIZE(xs_ze_list_desc, ze_command_list_desc_t);
SAME_FIELD(xs_ze_list_desc, ordinal, ze_command_list_desc_t,
	   commandQueueGroupOrdinal);
SAME_SIZE(xs_ze_pool_desc, ze_event_pool_desc_t);
SAME_FIELD(xs_ze_pool_desc, flags, ze_event_pool_desc_t, flags);
SAME_FIELD(xs_ze_pool_desc, count, ze_event_pool_desc_t, count);
SAME_SIZE(xs_ze_event_desc, ze_event_desc_t);
SAME_SIZE(xs_ze_fence_desc, ze_fence_desc_t);
SAME_SIZE(xs_ze_pci, ze_pci_ext_properties_t);
SAME_FIELD(xs_ze_pci, domain, ze_pci_ext_properties_t, address.domain);
SAME_FIELD(xs_ze_pci, bus, ze_pci_ext_properties_t, address.bus);
SAME_FIELD(xs_ze_pci, device, ze_pci_ext_properties_t, address.device);
SAME_FIELD(xs_ze_pci, function, ze_pci_ext_properties_t, address.function);
SAME_SIZE(xs_ze_groups, ze_group_count_t);
