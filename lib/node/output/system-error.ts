import { getSystemErrorMap } from 'node:util'

/** "no such file or directory", without Node's code, call name and path around it. */
export function systemReason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || message
}
