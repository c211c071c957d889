/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_JSON_OUT_H
#define XS_TOOL_JSON_OUT_H

#include <json-c/json.h>
#include <stdio.h>

#include "cli.h"

struct json_object *json_kept(struct json_object **slot);
void json_put(struct json_object *object, const char *name,
	      struct json_object *value);
void json_put_number(struct json_object *object, const char *name, __s64 value);
void json_put_text(struct json_object *object, const char *name,
		   const char *text);
struct json_object *json_put_array(struct json_object *object,
				   const char *name);
void json_append(struct json_object *array, struct json_object *value);
void json_print(FILE *out, struct json_object *object, const char *end);
void json_write(FILE *out, struct json_object *object, const char *end);
void json_finish(struct json_object *object);

#endif /* XS_TOOL_JSON_OUT_H */
