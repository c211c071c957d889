// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A test's own server, as a &struct raw_backend.
 */
#include <signal.h>
#include <sys/prctl.h>

#include "client.h"
#include "lib/transport/socket.h"
#include "server.h"
#include "tools/testbed/adapters/folder.h"

static struct xs_place place;

static struct xs_socket socket_of(const struct raw_client *c)
{
	struct xs_socket sock;

	MUST(xs_socket_adopt(&sock, c->fd));
	return sock;
}

/* The socket for wake-ups is dropped, since tests poll. */
static int server_open(struct raw_client *c)
{
	struct xs_socket sock, wakeups = {};
	struct xs_slots *slots;
	int err = xs_server_connect(&sock, &place);

	err = err ?: xs_server_attach(&sock, &slots, &wakeups);
	xs_socket_close(&wakeups);
	if (err) {
		xs_socket_close(&sock);
		return err;
	}
	*c = (struct raw_client){
		.fd = sock.fd,
		.abi = { .nr_slots = XS_SERVER_SLOTS,
			 .grant_stride = XS_SLOT_STRIDE,
			 .progress_stride = XS_SLOT_STRIDE,
			 .progress_offset =
				 offsetof(struct xs_slots, progress) },
		.grants = (char *)slots->grants,
		.progress = (char *)slots->progress,
	};
	return 0;
}

static int server_ioctl(const struct raw_client *c, unsigned long cmd,
			void *arg)
{
	static unsigned int slots_used;
	struct xs_socket sock = socket_of(c);
	struct xsched_create *create = arg;

	if (cmd == XSCHED_IOC_CREATE)
		create->slot = slots_used++ % XS_SERVER_SLOTS;
	return xs_server_call(&sock, cmd, 0, arg);
}

static int access_file(const char *path, struct xs_file *file)
{
	const char *name = path + strlen(RAW_CLASS "/");

	file->size = sizeof(*file);
	file->device = XS_CLASS_FILES;
	if (strchr(name, '/'))
		file->device = (int)strtol(name + strlen("xpu"), NULL, 10);
	snprintf(file->name, sizeof(file->name), "%s", strrchr(path, '/') + 1);
	return xs_server_ask(&place, XS_OP_FILE, file);
}

static int server_read(const char *path, char *buf, size_t size)
{
	struct xs_file file = {};

	return access_file(path, &file) ?: snprintf(buf, size, "%s", file.text);
}

static int server_write(const char *path, const char *text)
{
	struct xs_file file = { .flags = XS_FILE_WRITE };

	snprintf(file.text, sizeof(file.text), "%s", text);
	return access_file(path, &file);
}

static int server_device(const char *key)
{
	struct xs_device_report device = { .size = sizeof(device) };
	int err;

	while (!(err = xs_server_ask(&place, XS_OP_DEVICE, &device)) &&
	       strcmp(device.key, key) != 0)
		device.index++;
	return err ?: (int)device.index;
}

static const struct raw_backend backend = {
	.open = server_open,
	.ioctl = server_ioctl,
	.read = server_read,
	.write = server_write,
	.device = server_device,
};

void raw_server_prepare(void)
{
	char directory[] = "/tmp/xsched-test-XXXXXX";

	MUST(!mkdtemp(directory));
	MUST(setenv("XSCHED_SERVER_DIR", directory, 1));
	MUST(setenv("XSCHED_SERVER", "on", 1));
	MUST(xs_place_find(&place));
}

void raw_server_clean(void)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/settings", place.directory);
	unlink(path);
	unlink(place.address.sun_path);
	MUST(rmdir(place.directory));
}

static bool answers(pid_t pid)
{
	struct xs_hello hello = { .size = sizeof(hello) };

	return !xs_server_ask(&place, XS_OP_HELLO, &hello) && hello.pid == pid;
}

pid_t raw_server_start(void)
{
	char build[PATH_MAX], *program, *envp[2] = {};
	pid_t pid;

	/* Never the user's own server. */
	MUST(!getenv("XSCHED_SERVER_DIR"));
	MUST(xs_place_find(&place));
	build_folder(build);
	MUST(asprintf(&program, "%s/bin/xsched-server", build) < 0);
	MUST(asprintf(envp, "XSCHED_SERVER_DIR=%s", place.directory) < 0);

	pid = fork();
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		execle(program, program, "--foreground", NULL, envp);
		_exit(127);
	}
	free(program);
	free(envp[0]);
	MUST(pid < 0 || !raw_eventually(answers(pid)));
	raw_backend = &backend;
	return pid;
}
