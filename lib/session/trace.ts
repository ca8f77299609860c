import type { ProtocolSession } from './driver.js'

/** Rejects if someone else is tracing. Returns what ends it and gives its events, however often that is called. */
export async function startTrace<Event>(
  session: ProtocolSession,
  categories: string[],
): Promise<() => Promise<Event[]>> {
  await session.send('Tracing.start', { traceConfig: { includedCategories: categories } })
  const batches: Event[][] = []
  const onData = ({ value }: { value: object[] }) => void batches.push(value as Event[])
  let onComplete = () => {}
  const completion = new Promise<void>((resolve) => (onComplete = resolve))
  session.on('Tracing.dataCollected', onData)
  session.on('Tracing.tracingComplete', onComplete)

  async function end(): Promise<Event[]> {
    await session.send('Tracing.end').then(
      () => completion,
      () => {},
    )
    session.off('Tracing.dataCollected', onData)
    session.off('Tracing.tracingComplete', onComplete)
    return batches.flat()
  }
  let ending: Promise<Event[]> | undefined
  return () => (ending ??= end())
}
