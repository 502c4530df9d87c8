/** A UTF-16 unit takes at most three bytes in UTF-8, so this bounds a text's size without reading it. */
export const mostBytesOf = (text: string): number => 3 * text.length;
