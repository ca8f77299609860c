export const REDACT_OPTION = ['--redact', 'leave out pictures and shader source'] as const
