// Jest's environment for tests with a browser. It is loaded once in each worker, outside the tests'
// sandboxes, so that all of a worker's files share one Chromium, and one copy of puppeteer.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { TestEnvironment } from 'jest-environment-node'
import { findBrowser, launch, serveFolder, SOFTWARE_FLAGS } from '../../.cache/capture.mjs'
import { WEBGPU_FLAGS } from './flags.mjs'

let shared

async function launchChromium(flags = SOFTWARE_FLAGS, options = {}) {
  const executablePath = await findBrowser()
  if (!executablePath) throw new Error('These tests need Chrome or Chromium. "npm test" gets one.')
  return launch(flags, { executablePath, ...options })
}

async function sharedBrowser() {
  if (shared?.connected) return shared
  const userDataDir = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
  shared = await launchChromium(WEBGPU_FLAGS, { userDataDir })
  // It must not keep the worker alive. Puppeteer kills it as that exits.
  const child = shared.process()
  for (const handle of [child, ...child.stdio]) handle?.unref()
  process.once('exit', () => rmSync(userDataDir, { recursive: true, force: true, maxRetries: 5 }))
  return shared
}

export default class BrowserEnvironment extends TestEnvironment {
  constructor(...args) {
    super(...args)
    this.global.worker = { launchChromium, sharedBrowser, serveFolder }
  }
}
