# Written by clinfo-plus; see clinfo-plus-profile(5). Checksum: b5d0273f63bbff65
schema: 1
generated_by: clinfo-plus 1.0.0
probed_at: "2026-12-25T14:38:10Z"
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
    global_bytes: 132980903936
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
      float: 1.0
      double: 0.9
      float4: 1.1
  fp64:
    supported: true
    extension: cl_khr_fp64
  launch:
    partial: false
    partial_options: null
    awkward_slowdown: 1.5
    max_group_size: 4096
    best_shape: [32, 8]
    latency_us: 66.67
    watchdog: null
  math:
    rsqrt:
      ulp: 1.46
      conforms: true
      native_ulp: 1.46
      native_speedup: 1.01
    sqrt:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 1.0
    recip:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 1.03
    divide:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 1.07
    sin:
      ulp: 1.45
      conforms: true
      native_ulp: 1.82
      native_speedup: 2.99
    cos:
      ulp: 1.38
      conforms: true
      native_ulp: 1.77
      native_speedup: 2.52
    exp:
      ulp: 0.93
      conforms: true
      native_ulp: 0.93
      native_speedup: 0.94
    log:
      ulp: 0.56
      conforms: true
      native_ulp: 0.56
      native_speedup: 1.08
    fma_fused: true
  memory:
    copy_gbps: 173.0
    read_gbps: 269.6
    upload_gbps: 6.376
    download_gbps: 6.44
    caches:
    - bytes: 32768
      latency_ns: 2.29
    - bytes: 1572864
      latency_ns: 8.05
    latency_ns: 126.0
  compute:
    fp32_gflops: 2038.0
    fp64_gflops: 992.5
  transpose:
    gbps: 217.5
    kernel: shuffled
    tile_rows: 32
    tile_columns: 64
    group_size: 1
    vector: 16
    padding: 0
    double:
      gbps: 225.7
      kernel: shuffled
      tile_rows: 16
      tile_columns: 64
      group_size: 1
      vector: 8
      padding: 0
  reduction:
    gbps: 230.1
    group_size: 1
    vector: 16
    per_item: 8192
  selftest:
    passed: true
    checks: 83
    at: "2026-12-25T14:38:01Z"
  evidence:
    simd.group_size:
      source: measured
      method: lockstep
      reported: 8
      divergence: 1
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
      spread: 0.034
      repeats: 9
      clock: device
    local_memory.padding.double:
      source: measured
      method: stride timing
      reason: there are no banks to conflict
    local_memory.conflict_slowdown.double:
      source: measured
      method: timing
      spread: 0.154
      repeats: 9
      clock: device
    local_memory.padding.float4:
      source: measured
      method: stride timing
      reason: there are no banks to conflict
    local_memory.conflict_slowdown.float4:
      source: measured
      method: timing
      spread: 0.127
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
        "256x1": 1.17
        "128x2": 1.12
        "64x4": 1.12
        "32x8": 1.01
        "16x16": 1.0
        "8x32": 1.22
        "4x64": 2.47
      tied: ["32x8", "16x16"]
      clock: device
    launch.latency_us:
      source: measured
      method: timing
      spread: 0.946
      repeats: 5907
      clock: host
      until_start_us: 28.29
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
      spread: 0.019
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
      spread: 0.043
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
      spread: 0.207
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
      spread: 0.054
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
      spread: 0.179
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
      spread: 0.057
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
      spread: 0.117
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
      spread: 0.214
      repeats: 7
      clock: device
    math.fma_fused:
      source: measured
      method: arithmetic
      reported: true
    memory.copy_gbps:
      source: measured
      method: timing
      spread: 0.061
      repeats: 19
      clock: device
      bytes: 469762048
    memory.read_gbps:
      source: measured
      method: timing
      spread: 0.343
      repeats: 404
      clock: device
      bytes: 234881024
    memory.upload_gbps:
      source: measured
      method: timing
      spread: 0.146
      repeats: 51
      clock: host
      bytes: 67108864
    memory.download_gbps:
      source: measured
      method: timing
      spread: 0.128
      repeats: 47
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
      spread: 0.273
      repeats: 72
      clock: device
      vector: 16
    compute.fp64_gflops:
      source: measured
      method: timing
      spread: 0.211
      repeats: 74
      clock: device
      vector: 8
    transpose.gbps:
      source: measured
      method: timing
      spread: 0.191
      repeats: 204
      clock: device
      bytes: 464027648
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
      spread: 0.145
      repeats: 219
      clock: device
      bytes: 451477504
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
      spread: 0.254
      repeats: 388
      clock: device
      bytes: 234881024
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
    fingerprint: a2688bae7e03b707
- id: nvidia-h200
  name: NVIDIA H200
  vendor: NVIDIA Corporation
  type: gpu
  platform: NVIDIA CUDA
  driver_version: "580.178.04"
  pci_address: "0000:00:06.0"
  uuid: "09cda458-4540-e88d-cf5a-df18f6d80349"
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
      float: 29.6
      double: 15.4
      float4: 7.8
  fp64:
    supported: true
    extension: cl_khr_fp64
  launch:
    partial: false
    partial_options: null
    awkward_slowdown: 67.4
    max_group_size: 256
    best_shape: [256, 1]
    latency_us: 18.34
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
      native_speedup: 4.3
    cos:
      ulp: 1.42
      conforms: true
      native_ulp: 87170.0
      native_speedup: 4.58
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
    copy_gbps: 4280.0
    read_gbps: 4509.0
    upload_gbps: 54.47
    download_gbps: 54.61
    caches:
    - bytes: 229376
      latency_ns: 22.8
    - bytes: 29360128
      latency_ns: 146.0
    latency_ns: 336.0
  compute:
    fp32_gflops: 65780.0
    fp64_gflops: 33230.0
  transpose:
    gbps: 4114.0
    kernel: tiled
    tile_rows: 64
    tile_columns: 64
    group_size: 256
    vector: 4
    padding: 1
    double:
      gbps: 4145.0
      kernel: tiled
      tile_rows: 32
      tile_columns: 32
      group_size: 256
      vector: 1
      padding: 1
  reduction:
    gbps: 4352.0
    group_size: 256
    vector: 4
    per_item: 32
  selftest:
    passed: true
    checks: 113
    at: "2026-12-25T14:38:10Z"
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
      misfit: 0.007
    local_memory.bank_bytes:
      source: measured
      method: stride timing
    local_memory.padding.float:
      source: measured
      method: tile timing
      slowdown_left: 1.0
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
      slowdown_left: 1.0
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
      spread: 0.0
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
      clean_launches: 1804
      fault_rate_below: 0.0025
    launch.best_shape:
      source: measured
      method: copy timing
      cost:
        "256x1": 1.0
        "128x2": 1.0
        "64x4": 1.01
        "32x8": 1.05
        "16x16": 1.13
        "8x32": 1.21
        "4x64": 1.69
      tied: ["256x1", "128x2", "64x4"]
      clock: device
    launch.latency_us:
      source: measured
      method: timing
      spread: 0.083
      repeats: 1984
      clock: host
      until_start_us: 6.912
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
      spread: 0.001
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
      spread: 0.002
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
      spread: 0.003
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
      spread: 0.008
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
      spread: 0.003
      repeats: 7
      clock: device
    math.fma_fused:
      source: measured
      method: arithmetic
      reported: true
    memory.copy_gbps:
      source: measured
      method: timing
      spread: 0.007
      repeats: 122
      clock: device
      bytes: 1879048192
    memory.read_gbps:
      source: measured
      method: timing
      spread: 0.008
      repeats: 207
      clock: device
      bytes: 939524096
    memory.upload_gbps:
      source: measured
      method: timing
      spread: 0.038
      repeats: 47
      clock: host
      bytes: 67108864
    memory.download_gbps:
      source: measured
      method: timing
      spread: 0.009
      repeats: 48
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
      spread: 0.0
      repeats: 10
      clock: device
      vector: 1
    compute.fp64_gflops:
      source: measured
      method: timing
      spread: 0.0
      repeats: 10
      clock: device
      vector: 1
    transpose.gbps:
      source: measured
      method: timing
      spread: 0.005
      repeats: 113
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
      spread: 0.004
      repeats: 113
      clock: device
      bytes: 1871773696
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
      spread: 0.011
      repeats: 200
      clock: device
      bytes: 939524096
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
    fingerprint: c5f5cde975ec03f9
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
  setup: a83a8520d122d6ce
  view: "8b4021b3406bc08b"
  retry: false
- library: libnvidia-opencl.so.1
  status: ok
  reason: null
  path: /usr/local/nvidia/lib64/libnvidia-opencl.so.1
  registered_in: OCL_ICD_FILENAMES
  files:
    /lib/x86_64-linux-gnu/libc.so.6: "2129424 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libdl.so.2: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libm.so.6: "952616 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/libpthread.so.0: "14408 bytes, 1788444912000000000"
    /lib/x86_64-linux-gnu/librt.so.1: "14624 bytes, 1788444912000000000"
    /usr/local/nvidia/lib64/libcuda.so.1: "96284520 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-nvvm.so.4: "78111720 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-opencl.so.1: "89862512 bytes, 1000000000"
    /usr/local/nvidia/lib64/libnvidia-ptxjitcompiler.so.1: "39422584 bytes, 1000000000"
  setup: a7de97162bee3d98
  view: "8b4021b3406bc08b"
  retry: false
machine:
  host: vm
  identity: cfdb4b5322a31b08
  processor: "Intel(R) Xeon(R) Processor, CPUs 0-15"
  hardware:
    "0000:00:06.0": "10de:2335 nvidia 580.178.04"
  registries:
    /etc/OpenCL/vendors: dfcd1371f17f9a5c
