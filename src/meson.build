engine_sources = []
# Compiled once for each instruction set; see core/tailor-kernel.h.
kernel_sources = []
# Each NAME stands for `const TailorJobClass tailor_NAME_job`, in the order of `tailor-cli --help`.
jobs = []
# Each NAME stands for `const TailorMethodClass tailor_NAME_method`.
methods = []
# Each NAME stands for `const TailorFormat1Part tailor_format_1_NAME`.
format_1_parts = []

subdir('core')
subdir('data')
subdir('stats')
subdir('irt')
subdir('assembly')
subdir('tailoring')
subdir('simulation')
subdir('forms')
subdir('io')
subdir('plot')
subdir('supermatrix')
subdir('jobs')
subdir('project')
subdir('report')
subdir('live')
subdir('commands')

registry = configuration_data()
foreach macro, names : {
  'TAILOR_EACH_JOB(X)': jobs,
  'TAILOR_EACH_METHOD(X)': methods,
  'TAILOR_EACH_FORMAT_1_PART(X)': format_1_parts,
}
  calls = []
  foreach name : names
    calls += 'X (@0@)'.format(name)
  endforeach
  registry.set(macro, ' '.join(calls))
endforeach
configure_file(output: 'tailor-registry.h', configuration: registry)

instruction_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2,
    'avx512': avx2 + [
      '-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mavx512vpopcntdq',
      '-mavx512bitalg', '-mavx512vbmi', '-mavx512vbmi2', '-mprefer-vector-width=512',
    ],
  }
endif

kernels = []
foreach name, flags : instruction_sets
  kernels += static_library('kernels-' + name, kernel_sources,
    c_args: flags + ['-DTAILOR_KERNEL_SET=' + name, '-ffp-contract=fast'],
    override_options: get_option('b_sanitize') == 'none' ? ['optimization=3'] : [],
    include_directories: includes,
    dependencies: engine_deps,
  )
endforeach

engine_dep = declare_dependency(
  link_with: static_library('engine', engine_sources,
    link_whole: kernels,
    include_directories: includes,
    dependencies: engine_deps,
  ),
  include_directories: includes,
  dependencies: engine_deps,
)

subdir('cli')
if get_option('app')
  subdir('app')
endif
