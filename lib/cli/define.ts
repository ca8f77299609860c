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

/** For commander, which names the option ahead of what `parse` throws. */
export function parsedBy<Value>(
  parse: (text: string, earlier?: Value) => Value,
): (text: string, earlier?: Value) => Value {
  return (text, earlier) => {
    try {
      return parse(text, earlier)
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message)
    }
  }
}

/** For an option that may be given again and again. */
export function listOf<Item>(
  parse: (text: string) => Item,
): (text: string, earlier?: Item[]) => Item[] {
  return parsedBy((text, earlier: Item[] = []) => [...earlier, parse(text)])
}
