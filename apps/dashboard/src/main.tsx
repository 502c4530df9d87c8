import '@mantine/core/styles.css';
import '@mantine/charts/styles.css';
import '@mantine/notifications/styles.css';
import './app/styles.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { queryClient } from './api/queries.js';
import { ignoreDoubleClicks } from './app/double-clicks.js';
import { Pages } from './app/pages.js';
import { theme, variables } from './app/theme.js';
import { PORTAL_STORE_ID, portalPath } from './session/portal.js';
import { SessionGate } from './session/session-gate.js';
import { followAddress } from './session/sign-in.js';

ignoreDoubleClicks();
const fault = await followAddress();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={variables} defaultColorScheme="auto">
      <Notifications />
      <QueryClientProvider client={queryClient}>
        <BrowserRouter useTransitions={false} basename={PORTAL_STORE_ID && portalPath(PORTAL_STORE_ID)}>
          <SessionGate arrivalFault={fault}>
            <Pages />
          </SessionGate>
        </BrowserRouter>
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
