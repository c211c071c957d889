# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Writes a tiny Llama model with seeded weights. Usage: llama.py FILE"""

import sys

import gguf  # type: ignore[import-not-found]
import numpy  # type: ignore[import-not-found]

WIDTH, HIDDEN, BLOCKS, HEADS, WORDS = 128, 256, 2, 4, 253

rng = numpy.random.default_rng(1)
model = gguf.GGUFWriter(sys.argv[1], "llama")


def add_vocabulary() -> int:
    kind = gguf.TokenType
    tokens = {"<unk>": kind.UNKNOWN, "<s>": kind.CONTROL, "</s>": kind.CONTROL}
    tokens |= {f"<0x{i:02X}>": kind.BYTE for i in range(256)}
    tokens |= {f"\u2581w{i}": kind.NORMAL for i in range(WORDS)}
    model.add_tokenizer_model("llama")
    model.add_token_list(list(tokens))
    model.add_token_types(list(tokens.values()))
    model.add_token_scores([0.0] * len(tokens))
    return len(tokens)


def add_norm(name: str) -> None:
    model.add_tensor(f"{name}.weight", numpy.ones(WIDTH, numpy.float32))


def add_matrix(name: str, rows: int = WIDTH, columns: int = WIDTH) -> None:
    values = rng.normal(0, 2 / columns**0.5, (rows, columns))
    model.add_tensor(f"{name}.weight", values.astype(numpy.float32))


def add_block(name: str) -> None:
    add_norm(f"{name}.attn_norm")
    for part in ("q", "k", "v", "output"):
        add_matrix(f"{name}.attn_{part}")
    add_norm(f"{name}.ffn_norm")
    add_matrix(f"{name}.ffn_gate", rows=HIDDEN)
    add_matrix(f"{name}.ffn_up", rows=HIDDEN)
    add_matrix(f"{name}.ffn_down", columns=HIDDEN)


def main() -> None:
    model.add_context_length(256)
    model.add_embedding_length(WIDTH)
    model.add_feed_forward_length(HIDDEN)
    model.add_block_count(BLOCKS)
    model.add_head_count(HEADS)
    model.add_rope_dimension_count(WIDTH // HEADS)
    model.add_layer_norm_rms_eps(1e-5)
    nr_tokens = add_vocabulary()

    add_matrix("token_embd", rows=nr_tokens)
    for i in range(BLOCKS):
        add_block(f"blk.{i}")
    add_norm("output_norm")
    add_matrix("output", rows=nr_tokens)

    model.write_header_to_file()
    model.write_kv_data_to_file()
    model.write_tensors_to_file()
    model.close()


main()
