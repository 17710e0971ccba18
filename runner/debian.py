"""Programs from Debian, through the mirror that this machine's apt is set to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .environment import say

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def require_program(program, packages):
    """The path of `program`. If it is missing, root installs `packages`, and others are told to."""
    if not shutil.which(program):
        command = ["apt-get", "install", "--yes", "--no-install-recommends", *packages]
        if not shutil.which("apt-get") or os.geteuid() != 0:
            sys.exit(f"This needs {program}. On Debian, run: sudo {' '.join(command)}")
        say(" ".join(command))
        subprocess.run(["apt-get", "update", "--quiet=2"], check=False)  # Any source can fail it.
        subprocess.run(command, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    return shutil.which(program)


def mirror():
    """The address from which apt takes Debian itself."""
    if shutil.which("apt-get"):
        listing = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
        if found := subprocess.check_output(listing, text=True).split():
            return found[0]
    sys.exit("This needs a Debian machine or container on which `apt-get update` has run.")


def unpack(root, packages, release, architecture):
    """Unpack `packages` and all that they need into `root`. The machine's own apt is untouched."""
    state = root.with_name("apt")
    for folder in ("lists/partial", "cache/archives/partial", "empty"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    (state / "status").touch()
    (state / "sources.list").write_text(f"deb [signed-by={KEYRING}] {mirror()} {release} main\n")
    settings = {
        "Dir::State": state,
        "Dir::State::Lists": state / "lists",
        "Dir::State::status": state / "status",
        "Dir::Cache": state / "cache",
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "empty",
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "Acquire::Languages": "none",
        "Debug::NoLocking": "true",
    }
    apt = ["apt-get", "--quiet=2", *(f"-o{name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update", "--error-on=any"], check=True)
    download = ["install", "--download-only", "--no-install-recommends", *packages]
    subprocess.run([*apt, *download], check=True)
    shutil.rmtree(root, ignore_errors=True)
    (root / "usr/lib").mkdir(parents=True)
    (root / "lib").symlink_to("usr/lib")
    for archive in sorted(state.glob("cache/archives/*.deb")):
        subprocess.run(["dpkg-deb", "--extract", archive, root], check=True)
    _keep_links_inside(root)
    shutil.rmtree(state)


def _keep_links_inside(root):
    for folder, folders, files in os.walk(root):
        for path in (Path(folder, name) for name in folders + files):
            if path.is_symlink() and (target := path.readlink()).is_absolute():
                path.unlink()
                path.symlink_to(root / target.relative_to("/"))
