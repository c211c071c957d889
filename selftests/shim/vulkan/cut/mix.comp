// SPDX-License-Identifier: GPL-2.0-only OR MIT
#version 450

/*
 * Hashes every built-in and every input into the sums. Only additions reach
 * memory, so the order of the workgroups does not matter.
 */
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const uint salt = 0;

layout(set = 0, binding = 0) buffer Sums { uint sums[64]; };
layout(set = 1, binding = 0) readonly buffer First { uint first[16]; };
layout(set = 1, binding = 1) uniform Second { uvec4 second; };
layout(push_constant) uniform Constants { uvec4 constants; };

shared uint together;

uint add(uint hash, uvec3 v)
{
	hash = (hash ^ hash >> 15) * 0x85ebca6b + v.x;
	hash = (hash ^ hash >> 13) * 0xc2b2ae35 + v.y;
	return (hash ^ hash >> 16) * 0x9e3779b1 + v.z;
}

void main()
{
	uint h = add(salt, gl_GlobalInvocationID);

	h = add(h, gl_WorkGroupID);
	h = add(h, gl_LocalInvocationID);
	h = add(h, gl_WorkGroupSize);
	h = add(h, constants.xyz);
	h = add(h, uvec3(constants.w, second.x, first[h % 16]));
#ifdef READS_COUNT
	h = add(h, gl_NumWorkGroups);
	h = add(h, uvec3(gl_NumWorkGroups.y, gl_NumWorkGroups[h % 3],
			 floatBitsToUint(float(h) / float(gl_NumWorkGroups.x))));
#endif

	if (gl_LocalInvocationIndex == 0)
		together = 0;
	barrier();
	atomicAdd(together, h);
	barrier();
	atomicAdd(sums[h % 64], together * h + gl_LocalInvocationIndex);
}
