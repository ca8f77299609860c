// Which flags a browser is started with. Pure, so that every platform can be tested on any.

export const HARDWARE_FLAGS = ['--enable-gpu', '--ignore-gpu-blocklist']
/** Edge can otherwise start itself again, and lose the pipe. Chrome ignores the flag. */
const WINDOWS_FLAGS = ['--edge-skip-compat-layer-relaunch']
/** On Linux, WebGPU needs these to leave SwiftShader, and so does WebGL with no display. */
const VULKAN_FLAGS = ['--use-angle=vulkan', '--enable-features=Vulkan']
/** Unlike the default, this OpenGL needs no display. */
const EGL_FLAGS = ['--use-angle=gl-egl']
/**
 * Chromium falls back to SwiftShader by itself, but offers its timers only when asked for it. Debian's
 * would also paint the page's HTML with it, which takes a second of compiling beside what we time.
 */
export const SOFTWARE_FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-gpu-rasterization',
]
/** The second lifts the rounding of WebGPU's timestamps. */
const WEBGPU_FLAGS = ['--enable-unsafe-webgpu', '--enable-webgpu-developer-features']
/** Without these, a software device is lost as soon as it presents to a canvas. */
const SOFTWARE_WEBGPU_FLAGS = ['--enable-features=Vulkan', '--use-vulkan=swiftshader']
const FEATURE_LISTS = ['--enable-features', '--disable-features']

export interface Machine {
  platform: NodeJS.Platform
  hasDisplay: boolean
  /** Linux: whether /dev has a node through which a GPU can be reached. */
  hasGpuDevice: boolean
}

export interface FlagChoice {
  /** Use SwiftShader even if there is a GPU. */
  software?: boolean
  /** Turn on WebGPU and its precise timestamps. */
  webgpu?: boolean
  /** The user's own flags, which win over ours. */
  browserArg?: string[]
}

export interface Candidate {
  flags: string[]
  /** It leaves the back end to the browser. If that can't start, no other flags will help. */
  isDefault: boolean
}

export interface FlagPlan {
  /** The ways to reach a hardware GPU, in the order in which to try them. */
  candidates: Candidate[]
  /** What is used, unexamined, if none of them does. */
  lastResort: string[]
}

export function planFlags(choice: FlagChoice, machine: Machine): FlagPlan {
  const { webgpu, browserArg = [] } = choice
  const common = [
    ...(machine.platform === 'win32' ? WINDOWS_FLAGS : []),
    ...(webgpu ? WEBGPU_FLAGS : []),
  ]
  const complete = (flags: string[]) => mergeFlags([...flags, ...common], browserArg)
  // Of two GPUs the browser chooses one itself, as it does for the page's visitors.
  const hardware = (flags: string[]) => complete([...HARDWARE_FLAGS, ...flags])
  const software = complete([...SOFTWARE_FLAGS, ...(webgpu ? SOFTWARE_WEBGPU_FLAGS : [])])

  const backEnd = browserArg
    .filter((flag) => nameOf(flag) === '--use-angle')
    .map(valueOf)
    .at(-1)
  if (choice.software || backEnd?.startsWith('swiftshader')) {
    return { candidates: [], lastResort: software }
  }
  const isLinux = machine.platform === 'linux'
  if (backEnd !== undefined) {
    const needsVulkan = isLinux && backEnd === 'vulkan'
    return { candidates: [], lastResort: hardware(needsVulkan ? VULKAN_FLAGS : []) }
  }

  const byDefault = { flags: hardware([]), isDefault: true }
  if (!isLinux || !machine.hasGpuDevice) return { candidates: [byDefault], lastResort: software }
  const vulkan = { flags: hardware(VULKAN_FLAGS), isDefault: false }
  const egl = { flags: hardware(EGL_FLAGS), isDefault: false }
  // With a display the default comes first, as it is what the page's visitors get.
  const candidates = machine.hasDisplay ? [byDefault, vulkan] : [vulkan, byDefault, egl]
  return { candidates, lastResort: software }
}

/** A flag of `winning` replaces one of that name in `base`. Lists of features are joined instead. */
export function mergeFlags(base: string[], winning: string[]): string[] {
  const winningNames = new Set(winning.map(nameOf))
  const plain = [...base.filter((flag) => !winningNames.has(nameOf(flag))), ...winning].filter(
    (flag) => !FEATURE_LISTS.includes(nameOf(flag)),
  )
  const winningFeatures = FEATURE_LISTS.flatMap((list) => featuresIn(winning, list))
  const lists = FEATURE_LISTS.flatMap((list) => {
    const kept = featuresIn(base, list).filter((feature) => !winningFeatures.includes(feature))
    const features = [...kept, ...featuresIn(winning, list)]
    return features.length > 0 ? [`${list}=${features.join(',')}`] : []
  })
  return [...plain, ...lists]
}

function featuresIn(flags: string[], list: string): string[] {
  return flags
    .filter((flag) => nameOf(flag) === list)
    .flatMap((flag) => valueOf(flag).split(','))
    .filter(Boolean)
}

function nameOf(flag: string): string {
  return flag.split('=')[0]
}

function valueOf(flag: string): string {
  return flag.slice(nameOf(flag).length + 1)
}
