import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  primaryColor: 'brand',
  primaryShade: { light: 6, dark: 6 },
  colors: {
    // prettier-ignore
    brand: ['#f0f1ff', '#e0e3fd', '#c3c8fa', '#a6adf7', '#939cf5', '#6670e6', '#4c56d9', '#3f48bf', '#343ca1', '#2a3082'],
    // prettier-ignore
    dark: ['#dfe2ea', '#b9bfcc', '#98a0b1', '#6c7486', '#333947', '#2a2f3b', '#20242e', '#181b23', '#13151c', '#0d0f14'],
  },
  black: '#1d2230',
  defaultRadius: 'md',
  respectReducedMotion: true,
  cursorType: 'pointer',
  headings: { fontWeight: '600', sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1rem' } } },
  components: {
    Paper: { defaultProps: { withBorder: true } },
    Text: { defaultProps: { size: 'sm' } },
    Anchor: { defaultProps: { size: 'sm' } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, fz: 'xs', px: 7 } },
    // A closed picker would else draw all its options anew whenever its page changes.
    Combobox: { defaultProps: { keepMounted: false } },
    Modal: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' }, styles: { title: { fontWeight: 600 } } } },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'error', 'description'] } },
  },
});

const TINTED = ['brand', 'red', 'orange', 'yellow', 'teal', 'blue', 'gray'];

/** The backgrounds of badges and banners, as a share of their colour. */
const tints = (percent: number) =>
  Object.fromEntries(
    TINTED.map((colour) => [
      `--mantine-color-${colour}-light`,
      `color-mix(in srgb, var(--mantine-color-${colour}-6) ${percent}%, transparent)`,
    ]),
  );

/** Tints are calmer than the library's, and text on them or beside them is darker, to be readable at its size. */
export const variables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    ...tints(12),
    '--mantine-color-dimmed': '#626a7a',
    '--mantine-color-placeholder': '#868e9c',
    '--mantine-color-red-text': '#c92a2a',
    '--mantine-color-red-light-color': '#b02020',
    '--mantine-color-orange-light-color': '#a83800',
    '--mantine-color-yellow-light-color': '#855400',
    '--mantine-color-teal-light-color': '#066a4c',
    '--mantine-color-blue-light-color': '#155a9c',
    '--mantine-color-error': '#c92a2a',
    '--surface-sunken': '#f7f8fa',
    '--hairline': '#e4e7ec',
  },
  dark: { ...tints(20), '--surface-sunken': '#13151c', '--hairline': '#2a2f3b' },
});
