#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The hook, under a real slurmctld and slurmd on the guest's loopback.
# shellcheck disable=SC2016 # the jobs' shells expand these
# shellcheck disable=SC2154 # own_guest sources tap.sh

. selftests/packaging/lib.sh

prepare()
{
	stage_install PREFIX=/usr/local
}

own_guest --cpus 1 --module-args default_policy=fair
page=$top/Documentation/slurm.rst
hook=/usr/local/libexec/xsched/slurm-hook
table=/etc/xsched/slurm.conf

configure()
{
	mkdir -p /etc/slurm /etc/xsched /run/slurm/{d,ctld} /run/munge
	example "$page" $table || return
	example "$page" /etc/slurm/slurm.conf || return
	sed -i 's|=/usr/libexec/|=/usr/local/libexec/|' /etc/slurm/slurm.conf
	cat >>/etc/slurm/slurm.conf <<-END
		ClusterName=test
		SlurmctldHost=node(127.0.0.1)
		SlurmdParameters=config_overrides
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		StateSaveLocation=/run/slurm/ctld
		SlurmdSpoolDir=/run/slurm/d
		SlurmctldLogFile=/run/slurm/ctld.log
		SlurmdLogFile=/run/slurm/d.log
		MailProg=/bin/true
		MessageTimeout=100
		BatchStartTimeout=300
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		NodeName=node NodeAddr=127.0.0.1 CPUs=8
		PartitionName=DEFAULT Nodes=node
		PartitionName=batch Default=YES
		PartitionName=urgent
		PartitionName=other
	END
	printf '%s\n' CgroupPlugin=cgroup/v2 IgnoreSystemd=yes >/etc/slurm/cgroup.conf
}

start_slurm()
{
	overlay "$work/stage" && overlay "$cache/slurm" && configure || return
	# Slurm asks for AI_ADDRCONFIG, to which 127.0.0.1 alone is no network.
	/run/busybox ip address add 127.0.0.2/8 dev lo || return
	hostname node && echo '127.0.0.1 localhost node' >/etc/hosts &&
		mkdir -p /sys/fs/cgroup/system.slice && cd /tmp || return
	mungekey --keyfile /run/munge/key &&
		munged --force --key-file /run/munge/key --log-file /run/munge/log \
			--seed-file /run/munge/seed && slurmctld && slurmd &&
		eventually is idle sinfo -h -p batch -o %T
}

finish()
{
	[ "$tap_failed" = 0 ] || tail -n 40 /run/slurm/*.log | sed 's/^/# /'
	tap_done
}

# start_busy US [OPTION...]: sets $busy to the job's id.
start_busy()
{
	busy=$(as daemon sbatch --parsable -o /tmp/busy.log "${@:2}" \
		--wrap "srun $job 1 $1 1000") && eventually has_run "$1"
}

# settings_of JOB
settings_of()
{
	xsched group --json | jq -r --arg job "/job_$1" \
		'.groups[] | select(.path | endswith($job)) | "\(.ceiling) \(.weight)"'
}

# beside_busy US MIN MAX [OPTION...]
beside_busy()
{
	is '' as nobody srun --quiet "${@:4}" "$job" 1 "$1" 40 1 &&
		intruders "${@:1:3}"
}

steps_are_gangs()
{
	local show='echo $XSCHED_GANG' id

	id=$(as nobody sbatch --parsable -n 2 -o /tmp/steps.log --wrap \
		"$show; srun sh -c '$show'; srun -n 1 sh -c '$show'; echo end") &&
		eventually grep -qs end /tmp/steps.log &&
		is "$(printf "slurm.$id.%s\n" batch 0 0 1; echo end)" cat /tmp/steps.log
}

# exported VARIABLE [VARIABLE=VALUE...]: what the TaskProlog says of it.
exported()
{
	env SLURM_SCRIPT_CONTEXT=prolog_task SLURM_JOB_ID=9 \
		SLURM_JOB_PARTITION=urgent "${@:2}" $hook | sed -n "s/^export $1=//p"
}

keeps_own_preload()
{
	[[ $(exported LD_PRELOAD LD_PRELOAD=libm.so.6) == \
		libm.so.6:*/libshimascend.so* ]]
}

# complains LINE PATTERN: with that table, the Prolog says why and succeeds.
complains()
{
	echo "$1" >$table
	SLURM_SCRIPT_CONTEXT=prolog_slurmd SLURMD_NODENAME=node SLURM_JOB_ID=$busy \
		SLURM_JOB_PARTITION=batch $hook 2>/run/error &&
		grep "job $busy: .*$2" /run/error && is '-10 100' settings_of "$busy"
}

survives_bad_table()
{
	echo 'urgent high 100' >$table
	is ran as nobody srun --quiet -p urgent echo ran &&
		is mixed sinfo -h -p batch -o %T
}

leaves_nothing()
{
	scancel "$busy" &&
		eventually is '' find /sys/fs/cgroup -name 'job_*'
}

priority=XSCHED_AUTO_XQUEUE_PRIORITY
tap_check "Slurm starts" start_slurm
[ "$tap_failed" = 0 ] || finish
tap_check "a batch job runs" start_busy 50000
[ "$tap_failed" = 0 ] || finish
tap_check "its cgroup has the partition's ceiling and weight" \
	is '-10 100' settings_of "$busy"
tap_check "an urgent job overtakes it" beside_busy 50010 0 10 -p urgent
tap_check "a batch job cannot, whatever it asks for" \
	beside_busy 50020 20 1000 --export ALL,$priority=100
tap_check "the batch job has not complained" is '' cat /tmp/busy.log
tap_check "each step is one gang" steps_are_gangs

tap_check "the partition gives the priority" is 10 exported $priority
tap_check "other partitions get the last line" \
	is 0 exported $priority SLURM_JOB_PARTITION=other
tap_check "the user's priority stays" is '' exported $priority $priority=3
tap_check "an outer job's does not" \
	is 10 exported $priority $priority=-10 XSCHED_SLURM_PRIORITY=-10
tap_check "the user's gang stays" is '' exported XSCHED_GANG XSCHED_GANG=off
tap_check "the user's preload stays" keeps_own_preload

tap_check "a short line is named" complains 'batch 5' 'PRIORITY WEIGHT'
tap_check "so is a long one" complains 'batch 5 1 1' 'PRIORITY WEIGHT'
tap_check "and a bad weight" complains 'batch 5 0' "bad value '0'"
tap_check "a bad table stops neither job nor node" survives_bad_table
tap_check "the jobs' cgroups go with them" leaves_nothing
finish
