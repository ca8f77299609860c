import puppeteer, { type Browser, type LaunchOptions } from 'puppeteer-core'
import { findBrowser, isProgram } from './find-browser.js'

const HARDWARE_FLAGS = ['--enable-gpu', '--ignore-gpu-blocklist']
/** Chromium falls back to SwiftShader by itself, but offers its timers only when asked for it. */
export const SOFTWARE_FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']
/** The second lifts the rounding of WebGPU's timestamps. */
const WEBGPU_FLAGS = ['--enable-unsafe-webgpu', '--enable-webgpu-developer-features']
/** Without these, a software device is lost as soon as it presents to a canvas. */
const SOFTWARE_WEBGPU_FLAGS = ['--enable-features=Vulkan', '--use-vulkan=swiftshader']
const SOFTWARE_RENDERER = /SwiftShader|llvmpipe|softpipe|lavapipe|Basic Render|Software/i

export interface BrowserChoice {
  /** The browser's program. By default, the first one found. */
  browser?: string
  /** Use SwiftShader even if there is a GPU. */
  software?: boolean
  headed?: boolean
  /** Turn on WebGPU and its precise timestamps. */
  webgpu?: boolean
}

export function isSoftwareRenderer(renderer: string): boolean {
  return SOFTWARE_RENDERER.test(renderer)
}

/** Starts Chrome on the hardware GPU if there is one, and on SwiftShader if not. */
export async function launchForTiming(
  choice: BrowserChoice,
  options: LaunchOptions = {},
): Promise<{ browser: Browser; isFallback: boolean }> {
  const settings = {
    executablePath: await locate(choice.browser),
    headless: !choice.headed,
    ...options,
  }
  if (!choice.software) {
    const browser = await launch(
      [...HARDWARE_FLAGS, ...(choice.webgpu ? WEBGPU_FLAGS : [])],
      settings,
    )
    const renderer = await defaultRenderer(browser).catch(() => null)
    if (renderer && !isSoftwareRenderer(renderer)) return { browser, isFallback: false }
    await browser.close()
  }
  const flags = [
    ...SOFTWARE_FLAGS,
    ...(choice.webgpu ? [...WEBGPU_FLAGS, ...SOFTWARE_WEBGPU_FLAGS] : []),
  ]
  return { browser: await launch(flags, settings), isFallback: !choice.software }
}

export async function launch(flags: string[], options: LaunchOptions): Promise<Browser> {
  // Chromium refuses to start as root with its sandbox on. Everyone else keeps the protection.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const args = [...flags, ...sandbox, '--disable-component-update', '--disable-quic']
  try {
    return await puppeteer.launch({ ...options, args })
  } catch (error) {
    const reason = (error as Error).message.split('TROUBLESHOOTING')[0].replace(/\s+/g, ' ').trim()
    throw new Error(`couldn't start ${options.executablePath}: ${reason}`, { cause: error })
  }
}

async function locate(path: string | undefined): Promise<string> {
  if (path !== undefined && !isProgram(path)) throw new Error(`there is no browser at ${path}`)
  const found = path ?? (await findBrowser())
  if (found) return found
  throw new Error(
    'found no Chrome or Chromium. Install one, or give its path in --browser or CHROME_PATH',
  )
}

async function defaultRenderer(browser: Browser): Promise<string | null> {
  const [page] = await browser.pages()
  return page.evaluate(() => {
    const gl = document.createElement('canvas').getContext('webgl')
    const info = gl?.getExtension('WEBGL_debug_renderer_info')
    return gl && info ? String(gl.getParameter(info.UNMASKED_RENDERER_WEBGL)) : null
  })
}
