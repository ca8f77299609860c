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
