# Written by clinfo-plus; see clinfo-plus-profile(5). Checksum: 0f772ae6a71a0259
schema: 1
generated_by: clinfo-plus 1.0.0
probed_at: "2026-12-25T15:24:04Z"
default_device: nvidia-h200
devices:
- id: pocl-cpu
  name: "cpu-skylake-avx512-Intel(R) Xeon(R) Processor"
  vendor: GenuineIntel
  type: cpu
  platform: Portable Computing Language
  driver_version: "5.0+debian"
  pci_address: null
  uuid: null
  driver: libpocl.so.2.12.0
  position: 0
  status: valid
  reason: null
  depth: full
  reported:
    vendor_id: 32902
    compute_units: 16
    global_bytes: 132980908032
    max_alloc_bytes: 34359738368
    max_group_size: 4096
    unified_memory: true
    compiler: true
    opencl_c_versions: ["1.0", "1.1", "1.2", "3.0"]
    extensions: [cl_ext_float_atomics, cl_intel_required_subgroup_size, cl_intel_subgroups, cl_intel_unified_shared_memory, cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_command_buffer, cl_khr_fp64, cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics, cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics, cl_khr_spir, cl_khr_subgroup_ballot, cl_khr_subgroup_shuffle, cl_khr_subgroups, cl_pocl_pinned_buffers]
  simd:
    group_size: 1
    group_sizes: [1]
    preferred_multiple: 8
  local_memory:
    bytes: 2097152
    banks: null
    bank_bytes: null
    padding:
      float: 0
      double: 0
      float4: 0
    conflict_slowdown:
      float: 1.1
      double: 1.2
      float4: 0.9
  fp64:
    supported: true
    extension: cl_khr_fp64
  launch:
    partial: false
    partial_options: null
    awkward_slowdown: 1.7
    max_group_size: 4096
    best_shape: [64, 4]
    latency_us: 84.61
    watchdog: null
  math:
    rsqrt:
      ulp: 1.46
      conforms: true
      native_ulp: 1.46
      native_speedup: 1.02
    sqrt:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 1.11
    recip:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 0.89
    divide:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 1.03
    sin:
      ulp: 1.45
      conforms: true
      native_ulp: 1.82
      native_speedup: 2.45
    cos:
      ulp: 1.38
      conforms: true
      native_ulp: 1.77
      native_speedup: 1.77
    exp:
      ulp: 0.93
      conforms: true
      native_ulp: 0.93
      native_speedup: 1.11
    log:
      ulp: 0.56
      conforms: true
      native_ulp: 0.56
      native_speedup: 1.11
    fma_fused: true
  memory:
    copy_gbps: 89.63
    read_gbps: 86.1
    upload_gbps: 4.17
    download_gbps: 3.815
    caches:
    - bytes: 40960
      latency_ns: 2.62
    - bytes: 786432
      latency_ns: 7.59
    latency_ns: 188.0
  compute:
    fp32_gflops: 1547.0
    fp64_gflops: 770.4
  transpose:
    gbps: 96.88
    kernel: shuffled
    tile_rows: 32
    tile_columns: 64
    group_size: 1
    vector: 16
    padding: 0
    double:
      gbps: 96.43
      kernel: shuffled
      tile_rows: 16
      tile_columns: 32
      group_size: 1
      vector: 8
      padding: 0
  reduction:
    gbps: 74.82
    group_size: 1
    vector: 16
    per_item: 8192
  selftest:
    passed: true
    checks: 83
    at: "2026-12-25T15:23:51Z"
  evidence:
    simd.group_size:
      source: measured
      method: lockstep
      reported: 8
      divergence: unclear
    simd.group_sizes:
      source: measured
      method: lockstep
      reported: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512]
    simd.preferred_multiple:
      source: reported
    local_memory.bytes:
      source: reported
    local_memory.banks:
      source: measured
      method: stride timing
      reason: no stride is slower than the odd one beside it
    local_memory.bank_bytes:
      source: measured
      method: stride timing
      reason: no stride is slower than the odd one beside it
    local_memory.padding.float:
      source: measured
      method: stride timing
      reason: there are no banks to conflict
    local_memory.conflict_slowdown.float:
      source: measured
      method: timing
      spread: 0.297
      repeats: 9
      clock: device
    local_memory.padding.double:
      source: measured
      method: stride timing
      reason: there are no banks to conflict
    local_memory.conflict_slowdown.double:
      source: measured
      method: timing
      spread: 0.135
      repeats: 9
      clock: device
    local_memory.padding.float4:
      source: measured
      method: stride timing
      reason: there are no banks to conflict
    local_memory.conflict_slowdown.float4:
      source: measured
      method: timing
      spread: 0.095
      repeats: 9
      clock: device
    fp64.supported:
      source: measured
      method: arithmetic
      reported: true
    fp64.extension:
      source: measured
      method: arithmetic
      reported: [cl_khr_fp64]
    launch.partial:
      source: measured
      method: launch
      reason: the driver refuses the launch
      reported: false
    launch.partial_options:
      source: measured
      method: launch
      reason: no options make a partial launch work
    launch.awkward_slowdown:
      source: measured
      method: timing
      clock: device
    launch.max_group_size:
      source: measured
      method: self-test
      reported: 4096
      clean_launches: 660
      fault_rate_below: 0.007
    launch.best_shape:
      source: measured
      method: copy timing
      cost:
        "256x1": 1.16
        "128x2": 1.07
        "64x4": 1.0
        "32x8": 1.01
        "16x16": 1.15
        "8x32": 1.3
        "4x64": 2.04
      tied: ["64x4", "32x8"]
      clock: device
    launch.latency_us:
      source: measured
      method: timing
      spread: 0.903
      repeats: 5013
      clock: host
      until_start_us: 33.07
    launch.watchdog:
      source: unknown
      reason: the driver does not say
    math.rsqrt.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.rsqrt.conforms:
      source: measured
      method: comparison with doubles
      limit: 2
    math.rsqrt.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.rsqrt.native_speedup:
      source: measured
      method: timing
      spread: 0.111
      repeats: 7
      clock: device
    math.sqrt.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.sqrt.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.sqrt.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.sqrt.native_speedup:
      source: measured
      method: timing
      spread: 0.168
      repeats: 7
      clock: device
    math.recip.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.recip.conforms:
      source: measured
      method: comparison with doubles
      limit: 2.5
    math.recip.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.recip.native_speedup:
      source: measured
      method: timing
      spread: 0.012
      repeats: 7
      clock: device
    math.divide.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.divide.conforms:
      source: measured
      method: comparison with doubles
      limit: 2.5
    math.divide.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.divide.native_speedup:
      source: measured
      method: timing
      spread: 0.103
      repeats: 7
      clock: device
    math.sin.ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 8.651e-08
      denormal: right
      zero: right
      infinity: right
    math.sin.conforms:
      source: measured
      method: comparison with doubles
      limit: 4
    math.sin.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 1.084e-07
      denormal: right
      zero: right
      infinity: right
    math.sin.native_speedup:
      source: measured
      method: timing
      spread: 0.268
      repeats: 7
      clock: device
    math.cos.ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 8.01e-08
      denormal: right
      zero: right
      infinity: right
    math.cos.conforms:
      source: measured
      method: comparison with doubles
      limit: 4
    math.cos.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 1.055e-07
      denormal: right
      zero: right
      infinity: right
    math.cos.native_speedup:
      source: measured
      method: timing
      spread: 0.113
      repeats: 7
      clock: device
    math.exp.ulp:
      source: measured
      method: comparison with doubles
      range: [-10.0, 10.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.exp.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.exp.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-10.0, 10.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.exp.native_speedup:
      source: measured
      method: timing
      spread: 0.166
      repeats: 7
      clock: device
    math.log.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      absolute_error: 4.778e-07
      denormal: right
      zero: right
      infinity: right
    math.log.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.log.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      absolute_error: 4.778e-07
      denormal: right
      zero: right
      infinity: right
    math.log.native_speedup:
      source: measured
      method: timing
      spread: 0.131
      repeats: 7
      clock: device
    math.fma_fused:
      source: measured
      method: arithmetic
      reported: true
    memory.copy_gbps:
      source: measured
      method: timing
      spread: 0.069
      repeats: 31
      clock: device
      bytes: 1610612736
      tied: ["1 16 1024", "1 16 8192"]
    memory.read_gbps:
      source: measured
      method: timing
      spread: 0.186
      repeats: 52
      clock: device
      bytes: 805306368
    memory.upload_gbps:
      source: measured
      method: timing
      spread: 0.119
      repeats: 33
      clock: host
      bytes: 67108864
    memory.download_gbps:
      source: measured
      method: timing
      spread: 0.105
      repeats: 31
      clock: host
      bytes: 67108864
    memory.caches:
      source: measured
      method: pointer chase
      clock: device
    memory.latency_ns:
      source: measured
      method: pointer chase
      bytes: 134217728
      clock: device
    compute.fp32_gflops:
      source: measured
      method: timing
      spread: 0.233
      repeats: 107
      clock: device
      vector: 16
    compute.fp64_gflops:
      source: measured
      method: timing
      spread: 0.193
      repeats: 57
      clock: device
      vector: 8
    transpose.gbps:
      source: measured
      method: timing
      spread: 0.083
      repeats: 32
      clock: device
      bytes: 1600421888
      tied: [shuffled 32 64 1 16 0, shuffled 64 128 1 16 0]
    transpose.kernel:
      source: measured
      method: search
    transpose.tile_rows:
      source: measured
      method: search
    transpose.tile_columns:
      source: measured
      method: search
    transpose.group_size:
      source: measured
      method: search
    transpose.vector:
      source: measured
      method: search
    transpose.padding:
      source: measured
      method: search
    transpose.double.gbps:
      source: measured
      method: timing
      spread: 0.055
      repeats: 34
      clock: device
      bytes: 1574502400
      tied: [shuffled 16 64 1 8 0, shuffled 16 32 1 8 0, shuffled 32 64 1 8 0]
    transpose.double.kernel:
      source: measured
      method: search
    transpose.double.tile_rows:
      source: measured
      method: search
    transpose.double.tile_columns:
      source: measured
      method: search
    transpose.double.group_size:
      source: measured
      method: search
    transpose.double.vector:
      source: measured
      method: search
    transpose.double.padding:
      source: measured
      method: search
    reduction.gbps:
      source: measured
      method: timing
      spread: 0.126
      repeats: 48
      clock: device
      bytes: 805306368
      tied: ["1 16 1024", "1 16 8192"]
    reduction.group_size:
      source: measured
      method: search
    reduction.vector:
      source: measured
      method: search
    reduction.per_item:
      source: measured
      method: search
  probe:
    fingerprint: ec9db3ee3db355be
- id: nvidia-h200
  name: NVIDIA H200
  vendor: NVIDIA Corporation
  type: gpu
  platform: NVIDIA CUDA
  driver_version: "580.178.04"
  pci_address: "0000:00:06.0"
  uuid: "8533946f-dbd8-0a58-e0a8-34fe084293ba"
  driver: libnvidia-opencl.so.1
  position: 0
  status: valid
  reason: null
  depth: full
  reported:
    vendor_id: 4318
    compute_units: 132
    global_bytes: 150109880320
    max_alloc_bytes: 37527470080
    max_group_size: 1024
    unified_memory: false
    compiler: true
    opencl_c_versions: ["1.0", "1.1", "1.2", "3.0"]
    extensions: [cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_device_uuid, cl_khr_external_memory, cl_khr_external_memory_opaque_fd, cl_khr_external_semaphore, cl_khr_external_semaphore_opaque_fd, cl_khr_fp64, cl_khr_gl_event, cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics, cl_khr_icd, cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics, cl_khr_pci_bus_info, cl_khr_semaphore, cl_nv_compiler_options, cl_nv_copy_opts, cl_nv_create_buffer, cl_nv_device_attribute_query, cl_nv_kernel_attribute, cl_nv_pragma_unroll]
  simd:
    group_size: 32
    group_sizes: [32]
    preferred_multiple: 32
  local_memory:
    bytes: 49152
    banks: 32
    bank_bytes: 4
    padding:
      float: 1
      double: 1
      float4: 1
    conflict_slowdown:
      float: 28.8
      double: 15.1
      float4: 7.8
  fp64:
    supported: true
    extension: cl_khr_fp64
  launch:
    partial: false
    partial_options: null
    awkward_slowdown: 57.1
    max_group_size: 256
    best_shape: [256, 1]
    latency_us: 22.22
    watchdog: false
  math:
    rsqrt:
      ulp: 1.4
      conforms: true
      native_ulp: 1.4
      native_speedup: 0.98
    sqrt:
      ulp: 0.91
      conforms: true
      native_ulp: 0.91
      native_speedup: 0.98
    recip:
      ulp: 0.95
      conforms: true
      native_ulp: 0.95
      native_speedup: 1.15
    divide:
      ulp: 1.92
      conforms: true
      native_ulp: 1.92
      native_speedup: 1.18
    sin:
      ulp: 1.42
      conforms: true
      native_ulp: 21790.0
      native_speedup: 4.25
    cos:
      ulp: 1.42
      conforms: true
      native_ulp: 87170.0
      native_speedup: 4.55
    exp:
      ulp: 1.72
      conforms: true
      native_ulp: 7.6
      native_speedup: 1.33
    log:
      ulp: 0.84
      conforms: true
      native_ulp: 2228.0
      native_speedup: 3.3
    fma_fused: true
  memory:
    copy_gbps: 4265.0
    read_gbps: 4492.0
    upload_gbps: 47.62
    download_gbps: 54.47
    caches:
    - bytes: 229376
      latency_ns: 23.2
    - bytes: 29360128
      latency_ns: 146.0
    latency_ns: 339.0
  compute:
    fp32_gflops: 65540.0
    fp64_gflops: 33220.0
  transpose:
    gbps: 4101.0
    kernel: tiled
    tile_rows: 64
    tile_columns: 64
    group_size: 256
    vector: 4
    padding: 1
    double:
      gbps: 4137.0
      kernel: tiled
      tile_rows: 32
      tile_columns: 32
      group_size: 256
      vector: 1
      padding: 1
  reduction:
    gbps: 4285.0
    group_size: 256
    vector: 4
    per_item: 16
  selftest:
    passed: true
    checks: 113
    at: "2026-12-25T15:24:04Z"
  evidence:
    simd.group_size:
      source: measured
      method: lockstep
      reported: 32
      divergence: 32
    simd.group_sizes:
      source: measured
      method: lockstep
    simd.preferred_multiple:
      source: reported
    local_memory.bytes:
      source: reported
    local_memory.banks:
      source: measured
      method: stride timing
      lanes: 32
      misfit: 0.014
    local_memory.bank_bytes:
      source: measured
      method: stride timing
    local_memory.padding.float:
      source: measured
      method: tile timing
      slowdown_left: 1.01
      clock: device
    local_memory.conflict_slowdown.float:
      source: measured
      method: timing
      spread: 0.001
      repeats: 9
      clock: device
    local_memory.padding.double:
      source: measured
      method: tile timing
      slowdown_left: 0.99
      clock: device
    local_memory.conflict_slowdown.double:
      source: measured
      method: timing
      spread: 0.001
      repeats: 9
      clock: device
    local_memory.padding.float4:
      source: measured
      method: tile timing
      slowdown_left: 1.0
      clock: device
    local_memory.conflict_slowdown.float4:
      source: measured
      method: timing
      spread: 0.001
      repeats: 9
      clock: device
    fp64.supported:
      source: measured
      method: arithmetic
      reported: true
    fp64.extension:
      source: measured
      method: arithmetic
      reported: [cl_khr_fp64]
    launch.partial:
      source: measured
      method: launch
      reason: the driver refuses the launch
      reported: false
    launch.partial_options:
      source: measured
      method: launch
      reason: no options make a partial launch work
    launch.awkward_slowdown:
      source: measured
      method: timing
      clock: device
    launch.max_group_size:
      source: measured
      method: self-test
      reported: 256
      clean_launches: 1146
      fault_rate_below: 0.004
    launch.best_shape:
      source: measured
      method: copy timing
      cost:
        "256x1": 1.0
        "128x2": 1.0
        "64x4": 1.01
        "32x8": 1.06
        "16x16": 1.13
        "8x32": 1.21
        "4x64": 1.68
      tied: ["256x1", "128x2", "64x4"]
      clock: device
    launch.latency_us:
      source: measured
      method: timing
      spread: 0.261
      repeats: 15769
      clock: host
      until_start_us: 7.392
    launch.watchdog:
      source: reported
    math.rsqrt.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.rsqrt.conforms:
      source: measured
      method: comparison with doubles
      limit: 2
    math.rsqrt.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.rsqrt.native_speedup:
      source: measured
      method: timing
      spread: 0.001
      repeats: 7
      clock: device
    math.sqrt.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.sqrt.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.sqrt.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.sqrt.native_speedup:
      source: measured
      method: timing
      spread: 0.002
      repeats: 7
      clock: device
    math.recip.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.recip.conforms:
      source: measured
      method: comparison with doubles
      limit: 2.5
    math.recip.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.recip.native_speedup:
      source: measured
      method: timing
      spread: 0.001
      repeats: 7
      clock: device
    math.divide.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.divide.conforms:
      source: measured
      method: comparison with doubles
      limit: 2.5
    math.divide.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.divide.native_speedup:
      source: measured
      method: timing
      spread: 0.001
      repeats: 7
      clock: device
    math.sin.ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 7.872e-08
      denormal: right
      zero: right
      infinity: right
    math.sin.conforms:
      source: measured
      method: comparison with doubles
      limit: 4
    math.sin.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 3.344e-07
      denormal: flushed to zero
      zero: right
      infinity: right
    math.sin.native_speedup:
      source: measured
      method: timing
      spread: 0.007
      repeats: 7
      clock: device
    math.cos.ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 6.766e-08
      denormal: right
      zero: right
      infinity: right
    math.cos.conforms:
      source: measured
      method: comparison with doubles
      limit: 4
    math.cos.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-3.142, 3.142]
      arguments: 65536
      absolute_error: 3.981e-07
      denormal: right
      zero: right
      infinity: right
    math.cos.native_speedup:
      source: measured
      method: timing
      spread: 0.003
      repeats: 7
      clock: device
    math.exp.ulp:
      source: measured
      method: comparison with doubles
      range: [-10.0, 10.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.exp.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.exp.native_ulp:
      source: measured
      method: comparison with doubles
      range: [-10.0, 10.0]
      arguments: 65536
      denormal: right
      zero: right
      infinity: right
    math.exp.native_speedup:
      source: measured
      method: timing
      spread: 0.002
      repeats: 7
      clock: device
    math.log.ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      absolute_error: 5.295e-07
      denormal: right
      zero: right
      infinity: right
    math.log.conforms:
      source: measured
      method: comparison with doubles
      limit: 3
    math.log.native_ulp:
      source: measured
      method: comparison with doubles
      range: [9.537e-07, 1049000.0]
      arguments: 65536
      absolute_error: 1.796e-06
      denormal: right
      zero: right
      infinity: right
    math.log.native_speedup:
      source: measured
      method: timing
      spread: 0.007
      repeats: 7
      clock: device
    math.fma_fused:
      source: measured
      method: arithmetic
      reported: true
    memory.copy_gbps:
      source: measured
      method: timing
      spread: 0.008
      repeats: 117
      clock: device
      bytes: 1879048192
      tied: ["128 4 1", "256 4 1", "128 1 4"]
    memory.read_gbps:
      source: measured
      method: timing
      spread: 0.018
      repeats: 175
      clock: device
      bytes: 939524096
      tied: ["256 4 8", "128 4 8"]
    memory.upload_gbps:
      source: measured
      method: timing
      spread: 0.122
      repeats: 374
      clock: host
      bytes: 67108864
    memory.download_gbps:
      source: measured
      method: timing
      spread: 0.049
      repeats: 455
      clock: host
      bytes: 67108864
    memory.caches:
      source: measured
      method: pointer chase
      clock: device
    memory.latency_ns:
      source: measured
      method: pointer chase
      bytes: 134217728
      clock: device
    compute.fp32_gflops:
      source: measured
      method: timing
      spread: 0.001
      repeats: 9
      clock: device
      vector: 1
    compute.fp64_gflops:
      source: measured
      method: timing
      spread: 0.001
      repeats: 10
      clock: device
      vector: 1
    transpose.gbps:
      source: measured
      method: timing
      spread: 0.007
      repeats: 103
      clock: device
      bytes: 1871740928
    transpose.kernel:
      source: measured
      method: search
    transpose.tile_rows:
      source: measured
      method: search
    transpose.tile_columns:
      source: measured
      method: search
    transpose.group_size:
      source: measured
      method: search
    transpose.vector:
      source: measured
      method: search
    transpose.padding:
      source: measured
      method: search
    transpose.double.gbps:
      source: measured
      method: timing
      spread: 0.011
      repeats: 102
      clock: device
      bytes: 1871773696
      tied: [tiled 64 64 256 2 1, tiled 32 32 256 1 1, tiled 32 32 256 2 1]
    transpose.double.kernel:
      source: measured
      method: search
    transpose.double.tile_rows:
      source: measured
      method: search
    transpose.double.tile_columns:
      source: measured
      method: search
    transpose.double.group_size:
      source: measured
      method: search
    transpose.double.vector:
      source: measured
      method: search
    transpose.double.padding:
      source: measured
      method: search
    reduction.gbps:
      source: measured
      method: timing
      spread: 0.014
      repeats: 160
      clock: device
      bytes: 939524096
      tied: ["256 4 8", "256 4 16", "256 4 32"]
    reduction.group_size:
      source: measured
      method: search
    reduction.vector:
      source: measured
      method: search
    reduction.per_item:
      source: measured
      method: search
  probe:
    fingerprint: "42f6e13a65d07439"
drivers:
- library: libpocl.so.2.12.0
  status: ok
  reason: null
  path: /lib/x86_64-linux-gnu/libpocl.so.2.12.0
  registered_in: /etc/OpenCL/vendors/pocl.icd
  files:
    /lib/x86_64-linux-gnu/libLLVM-16.so.1: "123006304 bytes, 1713088025000000000"
    /lib/x86_64-linux-gnu/libbsd.so.0: "80888 bytes, 1727872850000000000"
    /lib/x86_64-linux-gnu/libc.so.6: "2129424 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libcap.so.2: "51536 bytes, 1740066597000000000"
    /lib/x86_64-linux-gnu/libclang-cpp.so.16: "61988336 bytes, 1713088025000000000"
    /lib/x86_64-linux-gnu/libcrypto.so.3: "5309400 bytes, 1787055036000000000"
    /lib/x86_64-linux-gnu/libedit.so.2: "220472 bytes, 1712592172000000000"
    /lib/x86_64-linux-gnu/libffi.so.8: "47672 bytes, 1712592217000000000"
    /lib/x86_64-linux-gnu/libgcc_s.so.1: "183024 bytes, 1766093810000000000"
    /lib/x86_64-linux-gnu/libhwloc.so.15: "392576 bytes, 1713462687000000000"
    /lib/x86_64-linux-gnu/libicudata.so.74: "30795392 bytes, 1723170800000000000"
    /lib/x86_64-linux-gnu/libicuuc.so.74: "2140336 bytes, 1723170800000000000"
    /lib/x86_64-linux-gnu/liblzma.so.5: "202904 bytes, 1743445342000000000"
    /lib/x86_64-linux-gnu/libm.so.6: "952616 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libmd.so.0: "55536 bytes, 1727872850000000000"
    /lib/x86_64-linux-gnu/libpocl.so.2.12.0: "1344536 bytes, 1713137755000000000"
    /lib/x86_64-linux-gnu/libstdc++.so.6: "2592224 bytes, 1766093810000000000"
    /lib/x86_64-linux-gnu/libtinfo.so.6: "208328 bytes, 1712592843000000000"
    /lib/x86_64-linux-gnu/libudev.so.1: "207288 bytes, 1751465072000000000"
    /lib/x86_64-linux-gnu/libxml2.so.2: "1967424 bytes, 1791304857000000000"
    /lib/x86_64-linux-gnu/libz.so.1: "113000 bytes, 1787654490000000000"
    /lib/x86_64-linux-gnu/libzstd.so.1: "755864 bytes, 1723170802000000000"
    /lib/x86_64-linux-gnu/pocl/libpocl-devices-basic.so: "39064 bytes, 1713137755000000000"
    /lib/x86_64-linux-gnu/pocl/libpocl-devices-pthread.so: "30896 bytes, 1713137755000000000"
  setup: fc14c42960f9c8a4
  view: "5ee66f82a9fb094c"
  retry: false
- library: libnvidia-opencl.so.1
  status: ok
  reason: null
  path: /usr/local/nvidia/lib64/libnvidia-opencl.so.1
  registered_in: OCL_ICD_FILENAMES
  files:
    /lib/x86_64-linux-gnu/libc.so.6: "2129424 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libcrypto.so.3: "5309400 bytes, 1787055036000000000"
    /lib/x86_64-linux-gnu/libdl.so.2: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libm.so.6: "952616 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libpthread.so.0: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/librt.so.1: "14624 bytes, 1788444912000000000"
    /usr/local/nvidia/lib64/libcuda.so.1: "96284520 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-nvvm.so.4: "78111720 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-opencl.so.1: "89862512 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-ptxjitcompiler.so.1: "39422584 bytes, 1000000000"
  setup: "5738ad0d613bf6cc"
  view: "5ee66f82a9fb094c"
  retry: false
machine:
  host: vm
  identity: ebff619deb35da42
  processor: "Intel(R) Xeon(R) Processor, CPUs 0-15"
  hardware:
    "0000:00:06.0": "10de:2335 nvidia 580.178.04"
  registries:
    /etc/OpenCL/vendors: e0de1ca522fdffb0
