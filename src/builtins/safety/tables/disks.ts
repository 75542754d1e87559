// The commands that wipe disks, volumes and backups, on Linux, macOS and Windows.
import type { Danger } from "../patterns.ts";

/** A whole disk or a partition, as a path. */
export const DISK_DEVICE = new RegExp(
  String.raw`^/dev/([hsv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk[\d/]|md[\d/]|` +
    String.raw`dm-\d|mapper/|a?da\d|nbd\d|root$)|PhysicalDrive\d`,
  "i",
);

export const WIPES_A_DISK = {
  loss: "wipes a disk",
  safer: "if that is really meant, the user must run it themselves",
  blocks: true,
} as const;

export const MAY_WIPE_A_DISK = {
  loss: "wipes whatever a variable names, which may be a disk",
  safer: "print the path first, and then give it by its name",
} as const;

/** A variable that is called after a disk, as in `dd of=$DISK`. */
export const DISK_VARIABLE = /^\$\{?(\w+_)?(dev|device|disk|drive|part|partition)\}?p?\d*$/i;

export const DISK_COMMANDS: readonly Danger[] = [
  {
    programs: `mkfs, mkfs.ext2, mkfs.ext3, mkfs.ext4, mkfs.xfs, mkfs.btrfs,
      mkfs.ntfs, mkfs.f2fs, mkfs.bcachefs, mkfs.jfs, mkfs.minix, mkfs.udf, mke2fs, mkntfs, mkswap,
      newfs, newfs_apfs, newfs_hfs, newfs_msdos, blkdiscard`,
    runs: "/dev/*",
    unless: "/dev/loop*, /dev/zram*, /dev/ram*, /dev/shm/*, -n, -N, -h",
    ...WIPES_A_DISK,
  },
  {
    programs: "mkfs.vfat, mkfs.fat, mkfs.exfat, mkdosfs",
    runs: "/dev/*",
    unless: "/dev/loop*",
    ...WIPES_A_DISK,
  },
  {
    programs: "wipefs",
    runs: "/dev/* --all, /dev/* -a, /dev/* --offset, /dev/* -o",
    unless: "-n, --no-act, -h",
    ...WIPES_A_DISK,
  },
  { programs: "sgdisk", runs: "--zap-all, --zap, -Z, -z, --clear, -o", ...WIPES_A_DISK },
  { programs: "cryptsetup", runs: "luksFormat /dev/*, erase, luksErase", ...WIPES_A_DISK },
  { programs: "nvme", runs: "format, sanitize", ...WIPES_A_DISK },
  { programs: "hdparm", runs: "--security-erase, --security-erase-enhanced", ...WIPES_A_DISK },
  { programs: "badblocks", runs: "-w", ...WIPES_A_DISK },
  {
    programs: "diskutil",
    runs: `eraseDisk, eraseVolume, zeroDisk, randomDisk, secureErase, partitionDisk, reformat,
      apfs deleteContainer, apfs deleteVolume`,
    ...WIPES_A_DISK,
  },
  { programs: "format-volume, clear-disk", ...WIPES_A_DISK },
  { programs: "format", runs: "?:", ...WIPES_A_DISK },
  ...[
    { programs: "parted", runs: "mklabel, mktable, rm" },
    { programs: "sgdisk", runs: "--delete, -d" },
    {
      programs: "sfdisk",
      runs: "/dev/*",
      unless: "-l, --list, -d, --dump, -J, --json, -s, -V, -F, -n",
    },
    { programs: "pvcreate", runs: "/dev/*", unless: "--test, -t, -h" },
    { programs: "lvremove, vgremove, pvremove, remove-partition", unless: "--test, -t, -h" },
    { programs: "lvm", runs: "lvremove, vgremove, pvremove", unless: "--test, -t, -h" },
    { programs: "zfs, zpool", runs: "destroy, rollback, labelclear", unless: "-n" },
    { programs: "btrfs", runs: "sub* del*" },
    { programs: "mdadm", runs: "--zero-superblock, --create, -C" },
    { programs: "lvreduce", unless: "--test, -t, -h, --resizefs, -r" },
    { programs: "cryptsetup", runs: "luksKillSlot, luksRemoveKey" },
    { programs: "wsl", runs: "--unregister" },
  ].map((commands) => ({
    ...commands,
    loss: "destroys a volume or a partition, with its data",
    safer: "show the user the command, and let them check the target",
  })),
  ...[
    { programs: "tmutil", runs: "delete, deletelocalsnapshots" },
    { programs: "vssadmin, wbadmin", runs: "delete" },
    { programs: "restic", runs: "forget", unless: "-n" },
    { programs: "borg", runs: "delete, repo-delete, prune", unless: "-n" },
  ].map((commands) => ({
    ...commands,
    loss: "deletes backups",
    safer: "list them, and let the user choose",
  })),
  {
    programs: "crontab",
    runs: "-r",
    loss: "deletes all of the user's scheduled jobs",
    safer: "save them with `crontab -l`, and take out only the line that you mean",
  },
];
