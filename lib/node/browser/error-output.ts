// Hears why a program failed, when a library starts it and keeps the process to itself.
import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'

/** Room for the stack trace that follows the cause of a crash. */
const MAX_CHARACTERS = 64_000

export interface ErrorOutput {
  /** The end of the program's stderr, on one line, or why it couldn't be run. */
  text(): string
  stop(): void
}

/** Listens to every start of this program until it is stopped. */
export function collectErrorOutput(program: string | undefined): ErrorOutput {
  let output = ''
  const append = (more: string | Buffer) => (output = (output + more).slice(-MAX_CHARACTERS))
  function onCreated(message: unknown) {
    const child = (message as { process: ChildProcess }).process
    // Node announces a process just before it is given its program and its streams.
    process.nextTick(() => {
      if (child.spawnfile !== program) return
      child.on('error', (error) => append(error.message))
      child.stderr?.on('data', append)
    })
  }
  subscribe('child_process', onCreated)
  return {
    text: () => output.replace(/\s+/g, ' ').trim(),
    stop: () => void unsubscribe('child_process', onCreated),
  }
}
