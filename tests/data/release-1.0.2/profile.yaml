# Written by clinfo-plus; see clinfo-plus-profile(5). Checksum: 6dbd4d013e65f64d
schema: 1
generated_by: clinfo-plus 1.0.2
probed_at: "2026-12-26T10:34:40Z"
default_device: pocl-cpu
devices:
- id: pocl-cpu
  name: pthread-haswell-AMD EPYC
  vendor: AuthenticAMD
  type: cpu
  platform: Portable Computing Language
  driver_version: "3.1+debian"
  pci_address: null
  uuid: null
  driver: libpocl.so.2.10.0
  position: 0
  status: valid
  reason: null
  depth: full
  reported:
    vendor_id: 32902
    compute_units: 2
    global_bytes: 23128637440
    max_alloc_bytes: 8589934592
    max_group_size: 4096
    unified_memory: true
    compiler: true
    opencl_c_versions: ["1.0", "1.1", "1.2", "3.0"]
    extensions: [cl_khr_3d_image_writes, cl_khr_byte_addressable_store, cl_khr_command_buffer, cl_khr_fp64, cl_khr_global_int32_base_atomics, cl_khr_global_int32_extended_atomics, cl_khr_int64_base_atomics, cl_khr_int64_extended_atomics, cl_khr_local_int32_base_atomics, cl_khr_local_int32_extended_atomics, cl_khr_spir]
  simd:
    group_size: 1
    group_sizes: [1]
    preferred_multiple: 8
  local_memory:
    bytes: 524288
    banks: null
    bank_bytes: null
    padding:
      float: 0
      double: 0
      float4: 0
    conflict_slowdown:
      float: 0.7
      double: 1.0
      float4: 1.0
  fp64:
    supported: true
    extension: cl_khr_fp64
  launch:
    partial: false
    partial_options: null
    awkward_slowdown: 1.9
    max_group_size: 4096
    best_shape: [256, 1]
    latency_us: 69.22
    watchdog: null
  math:
    rsqrt:
      ulp: 1.46
      conforms: true
      native_ulp: 1.46
      native_speedup: 1.53
    sqrt:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 1.31
    recip:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 1.0
    divide:
      ulp: 0.5
      conforms: true
      native_ulp: 0.5
      native_speedup: 0.56
    sin:
      ulp: 1.45
      conforms: true
      native_ulp: 1.82
      native_speedup: 5.46
    cos:
      ulp: 1.38
      conforms: true
      native_ulp: 1.77
      native_speedup: 5.7
    exp:
      ulp: 0.93
      conforms: true
      native_ulp: 0.93
      native_speedup: 0.97
    log:
      ulp: 0.56
      conforms: true
      native_ulp: 0.56
      native_speedup: 0.63
    fma_fused: true
  memory:
    copy_gbps: 41.18
    read_gbps: 37.37
    upload_gbps: 9.878
    download_gbps: 10.06
    caches:
    - bytes: 32768
      latency_ns: 1.55
    - bytes: 524288
      latency_ns: 4.08
    - bytes: 6291456
      latency_ns: 14.3
    latency_ns: 142.0
  compute:
    fp32_gflops: 190.9
    fp64_gflops: 95.02
  transpose:
    gbps: 38.57
    kernel: shuffled
    tile_rows: 32
    tile_columns: 64
    group_size: 1
    vector: 16
    padding: 0
    double:
      gbps: 53.09
      kernel: shuffled
      tile_rows: 32
      tile_columns: 64
      group_size: 1
      vector: 8
      padding: 0
  reduction:
    gbps: 54.55
    group_size: 1
    vector: 16
    per_item: 8192
  selftest:
    passed: true
    checks: 83
    at: "2026-12-26T10:34:40Z"
  evidence:
    simd.group_size:
      source: measured
      method: lockstep
      reported: 8
      divergence: unclear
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
      spread: 0.932
      repeats: 9
      clock: device
    local_memory.padding.double:
      source: measured
      method: stride timing
      reason: there are no banks to conflict
    local_memory.conflict_slowdown.double:
      source: measured
      method: timing
      spread: 0.092
      repeats: 9
      clock: device
    local_memory.padding.float4:
      source: measured
      method: stride timing
      reason: there are no banks to conflict
    local_memory.conflict_slowdown.float4:
      source: measured
      method: timing
      spread: 0.269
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
        "256x1": 1.0
        "128x2": 1.06
        "64x4": 1.01
        "32x8": 1.26
        "16x16": 2.24
        "8x32": 1.66
        "4x64": 2.27
      tied: ["256x1", "64x4"]
      clock: device
    launch.latency_us:
      source: measured
      method: timing
      spread: 5.362
      repeats: 7129
      clock: host
      until_start_us: 48.18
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
      spread: 0.996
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
      spread: 0.317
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
      spread: 0.309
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
      spread: 0.111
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
      spread: 0.862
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
      spread: 0.886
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
      spread: 0.698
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
      spread: 0.041
      repeats: 7
      clock: device
    math.fma_fused:
      source: measured
      method: arithmetic
      reported: true
    memory.copy_gbps:
      source: measured
      method: timing
      spread: 0.036
      repeats: 50
      clock: device
      bytes: 469762048
      tied: ["1 16 1024", "1 16 8192"]
    memory.read_gbps:
      source: measured
      method: timing
      spread: 0.054
      repeats: 85
      clock: device
      bytes: 234881024
    memory.upload_gbps:
      source: measured
      method: timing
      spread: 0.103
      repeats: 79
      clock: host
      bytes: 67108864
    memory.download_gbps:
      source: measured
      method: timing
      spread: 0.093
      repeats: 81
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
      spread: 0.882
      repeats: 81
      clock: device
      vector: 8
    compute.fp64_gflops:
      source: measured
      method: timing
      spread: 0.888
      repeats: 80
      clock: device
      vector: 4
    transpose.gbps:
      source: measured
      method: timing
      spread: 0.048
      repeats: 47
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
      spread: 0.334
      repeats: 52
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
      spread: 0.101
      repeats: 119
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
    fingerprint: "26153d867d3c4fb9"
drivers:
- library: libpocl.so.2.10.0
  status: ok
  reason: null
  path: /lib/x86_64-linux-gnu/libpocl.so.2.10.0
  registered_in: /tmp/p102/v/pocl.icd
  files:
    /lib/x86_64-linux-gnu/libLLVM-15.so.1: "117308864 bytes, 1672775707000000000"
    /lib/x86_64-linux-gnu/libbsd.so.0: "84840 bytes, 1675016808000000000"
    /lib/x86_64-linux-gnu/libc.so.6: "1922136 bytes, 1796560580000000000"
    /lib/x86_64-linux-gnu/libclang-cpp.so.15: "61592256 bytes, 1672775707000000000"
    /lib/x86_64-linux-gnu/libcrypto.so.3: "4734232 bytes, 1775219372000000000"
    /lib/x86_64-linux-gnu/libedit.so.2: "216640 bytes, 1669024317000000000"
    /lib/x86_64-linux-gnu/libffi.so.8: "43480 bytes, 1666600001000000000"
    /lib/x86_64-linux-gnu/libgcc_s.so.1: "125312 bytes, 1744025177000000000"
    /lib/x86_64-linux-gnu/libhwloc.so.15: "376816 bytes, 1671030943000000000"
    /lib/x86_64-linux-gnu/libicudata.so.72: "31262256 bytes, 1750621668000000000"
    /lib/x86_64-linux-gnu/libicuuc.so.72: "2078888 bytes, 1750621668000000000"
    /lib/x86_64-linux-gnu/liblzma.so.5: "190456 bytes, 1743710139000000000"
    /lib/x86_64-linux-gnu/libm.so.6: "911904 bytes, 1796560580000000000"
    /lib/x86_64-linux-gnu/libmd.so.0: "47312 bytes, 1657417415000000000"
    /lib/x86_64-linux-gnu/libpocl.so.2.10.0: "1045528 bytes, 1680476930000000000"
    /lib/x86_64-linux-gnu/libstdc++.so.6: "2190440 bytes, 1744025177000000000"
    /lib/x86_64-linux-gnu/libtinfo.so.6: "204088 bytes, 1683470027000000000"
    /lib/x86_64-linux-gnu/libudev.so.1: "182544 bytes, 1777319335000000000"
    /lib/x86_64-linux-gnu/libxml2.so.2: "1750104 bytes, 1760186477000000000"
    /lib/x86_64-linux-gnu/libz.so.1: "121280 bytes, 1667651086000000000"
    /lib/x86_64-linux-gnu/libz3.so.4: "23278792 bytes, 1675253163000000000"
    /lib/x86_64-linux-gnu/pocl/libpocl-devices-basic.so: "30872 bytes, 1680476930000000000"
    /lib/x86_64-linux-gnu/pocl/libpocl-devices-pthread.so: "30888 bytes, 1680476930000000000"
  setup: "059861091408f081"
  view: fb96f7c7074d1017
  retry: false
machine:
  host: vm
  identity: d784fa736d996d6d
  processor: "AMD EPYC, CPUs 0-1"
  hardware: {}
  registries:
    /tmp/p102/v: "8eea72c0786a5bd9"
