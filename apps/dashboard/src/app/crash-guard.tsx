import { Button } from '@mantine/core';
import { Component, type ReactNode } from 'react';
import { Empty } from '../parts/page.js';

/** Keeps the navigation up when a page fails, as it does in an old tab once an upgrade has replaced its scripts. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <Empty title="This page could not be shown" actions={<Button onClick={() => location.reload()}>Reload</Button>}>
        {error.message}
      </Empty>
    );
  }
}
