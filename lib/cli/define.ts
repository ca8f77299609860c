import { InvalidArgumentError } from 'commander'

/** Loads a command only when it is run, so that none pays for another's dependencies. */
export function lazily<Arguments extends unknown[]>(
  load: () => Promise<{ run: (...args: Arguments) => Promise<number> }>,
): (...args: Arguments) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load()).run(...args)
  }
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  webgl-profiler ${line}`).join('\n')}`
}

export function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text)
    throw new InvalidArgumentError(`It must be a whole number from ${least} up.`)
  }
}

/** NaN unless the text is a plain number, with or without its unit. */
export function amount(text: string, unit: string): number {
  return Number(new RegExp(`^\\s*(\\d+\\.?\\d*|\\.\\d+)\\s*(${unit})?$`).exec(text)?.[1])
}
