// Chromium's flags for the tests and the benchmarks.

export const NO_TIMER_FLAGS = ['--disable-gpu']
export const WEBGPU_FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-gpu-rasterization',
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
]
