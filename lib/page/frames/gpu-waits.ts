// Follows the promises with which a page waits for WebGPU, from the task that asks to the one that
// gets the answer.

import { OWN_LABEL } from '../../core/timers/webgpu/timestamp-reader.js'
import { CallObserver, type CallHook } from '../hooks/calls.js'
import type { TaskGate } from '../lockstep/task-gate.js'
import { beginTask, runningTask } from './task-sources.js'
import { currentTask } from './ticks.js'
import type { GpuWait } from './task.js'

/** To be put on the classes of queues and buffers. */
export function gpuWaitCalls(gate?: TaskGate): CallObserver<true> {
  return new CallObserver('waits', {
    onSubmittedWorkDone: followed('onSubmittedWorkDone', gate),
    mapAsync: followed('mapAsync', gate),
  })
}

function followed(call: string, gate: TaskGate | undefined): CallHook<true> {
  return {
    around(_, args, proceed, target) {
      const promise: Promise<unknown> = proceed(...args)
      if ((target as GPUBuffer).label === OWN_LABEL) return promise
      const task = currentTask()
      const tickSource = task.isTick ? task.source : null
      const wait: GpuWait = { call, isSettled: false, tickSource, listeners: [] }
      task.begunWaits.push(wait)
      // The page gets the new promise, so a rejection that it ignores is still reported.
      return (gate?.delay(promise) ?? promise).then(
        (value) => {
          settle(wait)
          return value
        },
        (error) => {
          settle(wait)
          throw error
        },
      )
    },
  }
}

function settle(wait: GpuWait): void {
  // Several may settle before the page hears of any.
  const task = runningTask?.source === 'await' ? runningTask : beginTask('await')
  wait.isSettled = true
  task.endedWaits.push(wait)
  for (const listener of wait.listeners.splice(0)) listener(task)
}
