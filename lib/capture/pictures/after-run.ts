import type { Guard } from '../record/guard.js'
import type { PageRecording } from '../record/record-page.js'
import { takePictures, type Recorded } from './take-pictures.js'

/** For `PageRecording.run`. The recording is whole by then, so nothing that happens now fails it. */
export function picturesAfter(
  recording: PageRecording,
  isDriven: boolean = false,
): (results: Recorded[], guard: Guard) => Promise<void> {
  return async (results, guard) => {
    if (recording.options.redact) return
    recording.listener.progress('Taking pictures')
    const page = recording.attachment!.realms().find(({ kind }) => kind === 'page')
    const { timeoutMs } = recording.options
    await guard.wait(takePictures(results, page, { isDriven, timeoutMs })).catch(() => {})
  }
}
