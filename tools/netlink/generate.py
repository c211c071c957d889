#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Write the C side of the netlink family from its specification.

Run it at the top of the tree. It knows the part of the kernel's genetlink
schema that the specification uses, and refuses the rest. The kernel's own
ynl-gen-c will not do: it emits split operations, which older kernels lack, and
lets anyone join a multicast group.
"""

import argparse
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

Node = dict[str, Any]
Lines = Iterator[str]

SPEC = "Documentation/netlink/specs/xsched.yaml"
GENERATED = f"""\
/*
 * Generated from {SPEC}.
 * Edit that file instead, and run "make netlink".
 */"""


def upper(*words: str) -> str:
    return "_".join(("xsched", *words)).replace("-", "_").upper()


def lower(*words: str) -> str:
    return "_".join(words).replace("-", "_")


def only(node: Node, *keys: str) -> Node:
    """Refuse a key that would otherwise be ignored in silence."""
    for key in node.keys() - {"name", "doc", *keys}:
        sys.exit(f"{SPEC}: {node.get('name', 'an entry')}: '{key}' is not supported")
    return node


def wrap(text: str, hang: str = "") -> Lines:
    for line in textwrap.wrap(text, 77, subsequent_indent=hang, break_on_hyphens=False):
        yield f" * {line}"


def paragraphs(text: str) -> Lines:
    for paragraph in text.splitlines():
        yield " *"
        yield from wrap(paragraph)


def enum(name: str, doc: str, members: dict[str, str], last: str = "") -> Lines:
    """An enum that counts from 0, or from 1 if its last member gets a name."""
    yield "/**"
    yield from wrap(f"enum {lower('xsched', name)} - {doc}", "  ")
    for member, text in members.items():
        yield from wrap(f"@{member}: {text}", "  ")
    yield " */"
    yield f"enum {lower('xsched', name)} {{"
    for i, member in enumerate(members):
        yield f"\t{member}{' = 1' if last and not i else ''},"
    if last:
        yield f"\n\t/* private: */\n\t__{last},\n\t{last} = __{last} - 1"
    yield "};\n"


def entries(node: Node) -> dict[str, str]:
    found = (e if isinstance(e, dict) else {"name": e} for e in node["entries"])
    return {upper(node["name"], only(e)["name"]): e.get("doc", "") for e in found}


def definition(node: Node) -> Lines:
    if node["type"] == "const":
        yield f"/* {only(node, 'type', 'value')['doc']} */"
        yield f"#define {upper(node['name'])} {node['value']}\n"
    elif node["type"] == "enum":
        only(node, "type", "entries")
        yield from enum(node["name"], node["doc"], entries(node))
    else:
        sys.exit(f"{SPEC}: {node['name']}: '{node['type']}' is not supported")


def describe(attr: Node) -> str:
    text: str = only(attr, "type", "sub-type", "enum", "checks")["type"]
    if text == "pad":
        return "alignment"
    if "sub-type" in attr:
        text = f"array of {attr['sub-type']}"
    if "enum" in attr:
        text += f", &enum {lower('xsched', attr['enum'])}"
    return f"{text}. {attr['doc']}" if "doc" in attr else text


def uapi_header(spec: Node) -> Lines:
    definitions = spec["definitions"]
    yield "/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */"
    yield GENERATED
    yield "#ifndef _UAPI_XSCHED_NETLINK_H\n#define _UAPI_XSCHED_NETLINK_H\n"
    for header in sorted({d["header"] for d in definitions if "header" in d}):
        yield f'#include "{header}"\n'
    yield "/**\n * DOC: The generic netlink family"
    yield from paragraphs(spec["doc"])
    yield " */"
    yield f'#define XSCHED_FAMILY_NAME "{spec["name"]}"'
    yield "#define XSCHED_FAMILY_VERSION 1"
    for group in spec["mcast-groups"]["list"]:
        yield f'#define {upper("mcgrp", group["name"])} "{group["name"]}"'
    yield ""
    for node in definitions:
        if "header" not in node:
            yield from definition(node)
    yield from enum(
        "cmd",
        "the family's messages; a reply has its request's number",
        {upper("cmd", op["name"]): op["doc"] for op in spec["operations"]["list"]},
        upper("cmd", "max"),
    )
    for node in spec["attribute-sets"]:
        name = only(node, "attributes")["name"]
        members = {upper("a", name, a["name"]): describe(a) for a in node["attributes"]}
        yield from enum(f"{name}-attr", node["doc"], members, upper("a", name, "max"))
    yield "#endif /* _UAPI_XSCHED_NETLINK_H */"


def policy(op: Node, spec: Node) -> Lines:
    (space,) = (s for s in spec["attribute-sets"] if s["name"] == op["attribute-set"])
    attrs = {attr["name"]: attr for attr in space["attributes"]}
    yield f"static const struct nla_policy {lower(op['name'])}_policy[] = {{"
    # The kernel validates nothing against a policy whose highest type is 0.
    yield f"\t[{upper('a', space['name'], 'pad')}] = {{ .type = NLA_UNSPEC }},"
    for name in request(op):
        kind = attrs[name]["type"].replace("string", "nul_string").upper()
        limit = only(attrs[name].get("checks", {}), "max").get("max")
        rule = f"{{ .type = NLA_{kind} }}"
        if limit is not None:
            limit = upper(limit) if isinstance(limit, str) else limit
            rule = f"NLA_POLICY_MAX(NLA_{kind}, {limit})"
        yield f"\t[{upper('a', space['name'], name)}] = {rule},"
    yield "};\n"


def request(op: Node) -> list[str]:
    """The attributes that it takes. One policy serves both "do" and "dump"."""
    modes = (op.get(mode, {}).get("request", {}) for mode in ("do", "dump"))
    return sorted({name for mode in modes for name in mode.get("attributes", [])})


def handlers(op: Node) -> Iterator[tuple[str, str, str]]:
    """The member of struct genl_ops, name and parameters of each handler."""
    name, callback = lower(op["name"]), "struct netlink_callback *cb"
    if "do" in op:
        only(op["do"], "request", "reply")
        yield "doit", f"{name}_doit", "struct sk_buff *skb, struct genl_info *info"
    if "dump" in op:
        dump = only(op["dump"], "request", "reply", "pre", "post")
        if "pre" in dump:
            yield "start", lower(dump["pre"]), callback
        yield "dumpit", f"{name}_dumpit", f"struct sk_buff *skb, {callback}"
        if "post" in dump:
            yield "done", lower(dump["post"]), callback


def operation(op: Node) -> Lines:
    only(op, "attribute-set", "flags", "do", "dump")
    yield f"\t{{\n\t\t.cmd = {upper('cmd', op['name'])},"
    for member, function, _ in handlers(op):
        yield f"\t\t.{member} = {function},"
    if op.get("flags"):
        yield "\t\t.flags = GENL_ADMIN_PERM,"
    yield f"\t\t.policy = {lower(op['name'])}_policy,"
    yield f"\t\t.maxattr = ARRAY_SIZE({lower(op['name'])}_policy) - 1,\n\t}},"


def kernel_tables(spec: Node) -> Lines:
    ops = [op for op in spec["operations"]["list"] if "do" in op or "dump" in op]
    yield "/* SPDX-License-Identifier: GPL-2.0-only OR MIT */"
    yield GENERATED
    yield "#ifndef XS_NETLINK_OPS_H\n#define XS_NETLINK_OPS_H\n"
    yield "#include <net/genetlink.h>\n"
    yield '#include "kmod/compat/netlink.h"\n#include "uapi/xsched_netlink.h"\n'
    yield "/* Only netlink.c includes this file, and it defines these handlers. */"
    for op in ops:
        for _, function, parameters in handlers(op):
            yield f"static int {function}({parameters});"
    yield "\n/* A request is refused if it has an attribute with no type here. */"
    for op in ops:
        yield from policy(op, spec)
    yield "static const struct genl_ops xs_netlink_ops[] = {"
    for op in ops:
        yield from operation(op)
    yield "};\n\nstatic const struct genl_multicast_group xs_netlink_groups[] = {"
    for group in spec["mcast-groups"]["list"]:
        # The schema has one flag, admin-perm, for groups and operations alike.
        flags = "GENL_MCAST_CAP_NET_ADMIN" if only(group, "flags").get("flags") else 0
        yield f"\t{{ .name = {upper('mcgrp', group['name'])},"
        yield f"\t  XS_MCGRP_FLAGS({flags}) }},"
    yield "};\n\n#endif /* XS_NETLINK_OPS_H */"


OUTPUTS = {
    Path("uapi/xsched_netlink.h"): uapi_header,
    Path("kmod/telemetry/netlink_ops.h"): kernel_tables,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a file is stale"
    )
    check = parser.parse_args().check
    spec = yaml.safe_load(Path(SPEC).read_text())
    status = 0
    for path, render in OUTPUTS.items():
        text = "\n".join(render(spec)) + "\n"
        if path.exists() and path.read_text() == text:
            continue
        if check:
            print(f"{path} does not match {SPEC}: run 'make netlink'")
            status = 1
        else:
            path.write_text(text)
    return status


if __name__ == "__main__":
    sys.exit(main())
