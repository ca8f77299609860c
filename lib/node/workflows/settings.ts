// The checked options of `record`, `why` and `compare`, from the command line or from a program.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { ComparisonOptions } from '../compare/compare-sides.js'
import type { PageOutput } from '../output/page-output.js'
import type { PageScript, RecordOptions, Viewport } from '../record/options.js'
import { pageFileOf } from './locate-page.js'

type PassedOn = 'browser' | 'software' | 'headed' | 'browserArg' | 'insecure' | 'deniesDownloads'

export interface PageSettings
  extends PageOutput, Pick<RecordOptions, PassedOn | 'detail' | 'timer' | 'warmup' | 'waitFor'> {
  output?: string
  root?: string
  seconds?: number
  viewport?: Viewport
  /** Each is a function, or the path of a module whose default export is one. */
  setup?: string | PageScript
  script?: string | PageScript
  /** In seconds. */
  timeout: number
}

export interface RecordSettings
  extends
    PageSettings,
    Pick<
      RecordOptions,
      'load' | 'sampling' | 'runs' | 'connect' | 'userDataDir' | 'fixes' | 'why' | 'keep'
    > {
  frames?: number
  /** For when nothing else says how long to record. */
  usualFrames?: number
  tab?: boolean
  /** Where the profile that `output` replaces will go. */
  oldOutput?: string
}

export interface WhySettings extends RecordSettings {
  top: number
  experimentSeconds?: number
  copies: boolean
}

export interface CompareSettings extends PageSettings, ComparisonOptions {
  at?: number[]
  sameScene: boolean
  /** In place of `root`, for the base. */
  baseRoot?: string
}

/** The files that no output may replace. */
export function inputsOf(pages: string[], { setup, script }: PageSettings): (string | undefined)[] {
  return [...pages.map(pageFileOf), ...[setup, script].filter((each) => typeof each === 'string')]
}

/** Those that a run needs in another form. */
export async function runOptionsOf(
  settings: PageSettings,
): Promise<
  Pick<RecordOptions, 'viewport' | 'timeoutMs'> & Record<'setup' | 'script', PageScript | undefined>
> {
  return {
    setup: await loadScript(settings.setup, '--setup'),
    script: await loadScript(settings.script, '--script'),
    viewport: settings.viewport ?? null,
    timeoutMs: settings.timeout * 1000,
  }
}

async function loadScript(
  path: PageSettings['script'],
  option: string,
): Promise<PageScript | undefined> {
  if (typeof path !== 'string') return path
  if (!existsSync(path)) throw new Error(`${option} ${path}: no such file`)
  const loaded = await import(pathToFileURL(resolve(path)).href).catch((error: Error) => {
    throw new Error(`${option} ${path}: ${error.message}`, { cause: error })
  })
  if (typeof loaded.default === 'function') return loaded.default
  throw new Error(`${option} ${path}: its default export must be a function that takes the page`)
}
