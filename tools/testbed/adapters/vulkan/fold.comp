// SPDX-License-Identifier: GPL-2.0-only OR MIT
#version 450

layout(binding = 0) buffer Cells { uint cells[]; };
layout(push_constant) uniform Arguments { uint cell, value, rounds; };

void main()
{
	uint r = value | 1;

	/* Unrolled, since an emulator is slow at the branches of vector code. */
	for (uint i = 0; i < rounds; i++) {
		for (int j = 0; j < 8; j++) {
			r ^= r << 13;
			r ^= r >> 17;
			r ^= r << 5;
		}
	}
	/* r is never 0, which the compiler cannot know. */
	if (gl_WorkGroupID.x == 0 || r == 0)
		cells[cell] = cells[cell] * 31 + value;
}
