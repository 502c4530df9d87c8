/** What is shown in place of a secret or of personal data. Sent back to the API, it keeps the stored secret. */
export const MASK = '***';
