timeout: 90
depth: full
check_interval: 5m
environment: {RUSTICL_ENABLE: radeonsi}
skip: [llvmpipe]
default_device: gpu
expect: {gpu: 8}
overrides:
  nvidia-h200: {launch.max_group_size: 128}
exports: {prometheus: clinfo-plus.prom}
