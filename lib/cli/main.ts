import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { defineBrowserCommands } from './browser-commands.js'
import { defineFileCommands } from './file-commands.js'
import { complain, EXIT_FAILURE } from './io/console.js'
import { stdoutError, writeStdout } from './io/stdout.js'

const FOOTER = `
Examples:
  webgl-profiler record http://localhost:5173
  webgl-profiler view gpu.speedscope.json
  webgl-profiler report gpu.speedscope.json
  webgl-profiler validate captures/
  webgl-profiler merge 'runs/*.json' -o all.speedscope.json

Inputs may be files, folders, globs or - for stdin; gzipped or UTF-16; up to 400 MB.
Exit status: 0 fine, 1 a failed check, 2 the job could not be done.`

export async function main(argv: string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has had enough.
    if (error.code === 'EPIPE') process.exit()
    complain(stdoutError(error).message)
    process.exit(EXIT_FAILURE)
  })
  const program = new Command('webgl-profiler')
    .description('See where the GPU spends your frame.')
    .configureOutput({ writeOut: writeStdout })
    .version(version)
    .addHelpText('after', FOOTER)
    .showHelpAfterError('(--help shows the options, with examples)')
    .exitOverride()
  defineBrowserCommands(program)
  defineFileCommands(program)
  try {
    await program.parseAsync(argv)
  } catch (error) {
    if (!(error instanceof CommanderError)) complain((error as Error).message)
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_FAILURE
  }
}
