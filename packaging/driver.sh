# shellcheck shell=bash
# Chooses between the CPU's LibTorch and CUDA's. Sourced by `run`.

oldest_driver=525 # the first that runs CUDA 12

# Prints the NVIDIA driver's version, or nothing if there is none.
nvidia_driver() {
  local report
  # WSL has no kernel module.
  report=$(head -n 1 /proc/driver/nvidia/version 2>/dev/null ||
    /usr/lib/wsl/lib/nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) || return 0
  if [[ $report =~ [0-9]{3,}(\.[0-9]+)+ ]]; then echo "${BASH_REMATCH[0]}"; fi
}

# choose_torch DRIVER sets $torch, and $finding to what was found and what follows from it.
choose_torch() {
  local driver=$1
  torch=cpu
  if [[ -z $driver ]]; then
    finding="Found no NVIDIA driver"
  elif ((${driver%%.*} < oldest_driver)); then
    finding="Found NVIDIA driver $driver, but CUDA needs $oldest_driver or later; update it to train on the GPU"
  else
    finding="Found NVIDIA driver $driver"
    torch=cuda
  fi
  if [[ ${OUTSPAN_TORCH:-} ]]; then
    torch=$OUTSPAN_TORCH
    finding+=". OUTSPAN_TORCH is $torch"
  fi
  case $torch in
    cpu) finding+=". Fetching LibTorch for the CPU, a compiler and Qt: about 0.7 GB, and 4 GB on disk." ;;
    cuda) finding+=". Fetching LibTorch with CUDA 12.9, a compiler and Qt: about 4.2 GB, and 16 GB on disk." ;;
    *) fail "OUTSPAN_TORCH is '$torch'; set it to cpu or cuda." ;;
  esac
}
