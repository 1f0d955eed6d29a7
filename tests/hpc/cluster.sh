#!/bin/sh
# A one-node Slurm with its state in the given folder. Run it as the first process of new network,
# mount and process namespaces: the daemons then reach only loopback, and end with it.
set -eu
state=$1 node=$(hostname -s)
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # Name look-ups need an address besides 127.0.0.1.

mkdir -p "$state/etc" "$state/controller" "$state/node"
cat >"$state/etc/slurm.conf" <<END
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
MinJobAge=3600
KillWait=2
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000 Features=steady
PartitionName=other Nodes=$node Default=YES
PartitionName=timing Nodes=$node MaxTime=60
PartitionName=urgent Nodes=$node PriorityTier=10
END
export SLURM_CONF="$state/etc/slurm.conf"

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" --log-file="$state/munge.log"
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D >"$state/slurmd.log" 2>&1 &
timeout 60 sh -c 'until sinfo --noheader 2>/dev/null | grep -q idle; do sleep 0.3; done'
echo ready
wait
