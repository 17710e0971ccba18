"""Choose wheels with uv, which unlike pip can do so for another platform or the lowest versions."""

import ast
import functools
import os
import shutil
import subprocess
import sys

from .environment import ENVS, PROJECT, ROOT, r_install, say

UV = "uv>=0.9"


@functools.cache
def uv_variables(python=sys.executable):
    """Variables that send uv to the index that pip is set to, as uv does not read pip's files."""
    listed = subprocess.check_output([python, "-m", "pip", "config", "list"], text=True)
    settings = dict(line.split("=", 1) for line in listed.splitlines() if "=" in line)
    variables = {"UV_PYTHON_DOWNLOADS": "never"}
    for option, variable in {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}.items():
        for section in ("global", "install", ":env:"):  # The last one wins, as in pip.
            if value := settings.get(f"{section}.{option}"):
                variables[variable] = ast.literal_eval(value)
    return variables


def uv_pip_install(*arguments):
    """Run ``uv pip install``, with a uv that has an environment of its own."""
    python = r_install.python_in(prefix := ENVS / "uv")
    if not python.exists() or subprocess.call(
        [python, "-m", "uv", "-V"], stdout=subprocess.DEVNULL
    ):
        subprocess.run([sys.executable, "-m", "venv", "--clear", prefix], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", UV], check=True)
    command = [python, "-m", "uv", "pip", "install", "--quiet", *arguments]
    subprocess.run(command, check=True, cwd=ROOT, env=uv_variables(python) | os.environ)


def install_for(platform, python_version, site_packages, checkout):
    """Fill another platform's `site_packages`. There this checkout has the path `checkout`."""
    say(f"Installing the wheels for {platform} into {site_packages}")
    shutil.rmtree(site_packages, ignore_errors=True)
    uv_pip_install(
        f"--python-platform={platform}",
        f"--python-version={python_version}",
        "--only-binary=:all:",
        f"--target={site_packages}",
        f"--requirements={PROJECT}",
        "--extra=test",
    )
    (site_packages / "checkout.pth").write_text(f"{checkout}\n", encoding="utf-8")
