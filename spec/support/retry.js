// A software renderer on a shared machine can stall for seconds. The first failure is still printed.
if (process.env.CI) jest.retryTimes(1, { logErrorsBeforeRetry: true })
