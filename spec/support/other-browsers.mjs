import { spawn } from 'node:child_process'
import { once } from 'node:events'
import puppeteer from 'puppeteer-core'

export const LLVMPIPE_FLAGS = ['--use-angle=gl-egl', '--ignore-gpu-blocklist', '--enable-gpu']
export const LLVMPIPE_OPTIONS = {
  env: { ...process.env, EGL_PLATFORM: 'surfaceless', LIBGL_ALWAYS_SOFTWARE: '1' },
}
/**
 * For tests. Mesa 22.3 can free a fence that a rasterizer thread has yet to unlock, and on any page
 * Chromium's GPU process then dies. Without those threads it can't, and the timer still lies.
 */
export const UNTHREADED_LLVMPIPE_OPTIONS = { env: { ...LLVMPIPE_OPTIONS.env, LP_NUM_THREADS: '0' } }

/** Headless Firefox has no WebGL on Linux, so there it gets a display of its own. */
export async function launchFirefox({ withTimer = false } = {}) {
  const xvfb =
    process.platform === 'linux' &&
    spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '800x600x24'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    })
  try {
    const [display] = xvfb
      ? await Promise.race([once(xvfb.stdout, 'data'), once(xvfb, 'exit')])
      : []
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath: process.env.FIREFOX_PATH ?? '/usr/bin/firefox-esr',
      headless: !xvfb,
      env: {
        ...process.env,
        ...(xvfb && { DISPLAY: `:${parseInt(display)}`, WAYLAND_DISPLAY: '' }),
      },
      extraPrefsFirefox: {
        'webgl.force-enabled': true,
        'webgl.enable-privileged-extensions': withTimer,
      },
    })
    if (xvfb) browser.process().once('exit', () => xvfb.kill())
    return browser
  } catch (error) {
    if (xvfb) xvfb.kill()
    throw error
  }
}
