// Generated from docs/openapi.json by `npm run docs:openapi`.

export interface paths {
    "/v1/accounts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the accounts that your key covers, newest first */
        get: operations["accounts.list"];
        put?: never;
        /** Add a merchant's account */
        post: operations["accounts.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/accounts/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an account */
        get: operations["accounts.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Change an account's name or partner */
        patch: operations["accounts.update"];
        trace?: never;
    };
    "/v1/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Who changed what, newest first */
        get: operations["changes.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/configuration": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** All accounts, stores, types, sources and endpoints, with their secrets masked */
        get: operations["configuration.export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/configuration/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make the set-up match a configuration, wholly or not at all, and tell the difference */
        post: operations["configuration.apply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List deliveries, newest event first */
        get: operations["deliveries.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/count": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** How many deliveries a replay or discard with these filters would take up */
        get: operations["deliveries.count"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Discard a selection, or all that match */
        post: operations["deliveries.discard_many"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replay a selection, or all that match */
        post: operations["deliveries.replay_many"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a delivery, with its attempts and timeline */
        get: operations["deliveries.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{id}/discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel a failed, held or retrying delivery */
        post: operations["deliveries.discard"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a delivery again, with a fresh retry schedule */
        post: operations["deliveries.replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/endpoints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List endpoints, newest first */
        get: operations["endpoints.list"];
        put?: never;
        /** Add an endpoint */
        post: operations["endpoints.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/endpoints/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an endpoint */
        get: operations["endpoints.get"];
        put?: never;
        post?: never;
        /** Delete an endpoint and cancel its waiting and failed deliveries */
        delete: operations["endpoints.delete"];
        options?: never;
        head?: never;
        /** Change an endpoint; `status` pauses, resumes or enables it */
        patch: operations["endpoints.update"];
        trace?: never;
    };
    "/v1/endpoints/{id}/backfill": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an endpoint the logged events that it matches and has no delivery of */
        post: operations["endpoints.backfill"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/endpoints/{id}/discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Discard an endpoint's deliveries */
        post: operations["endpoints.discard"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/endpoints/{id}/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The body that an endpoint would be sent for an event. Nothing is sent or saved */
        post: operations["endpoints.preview"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/endpoints/{id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replay an endpoint's deliveries */
        post: operations["endpoints.replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/endpoints/{id}/rotate-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Take a new secret, while the old one goes on signing for a time */
        post: operations["endpoints.rotate_secret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/endpoints/{id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send one test event, also while paused. Its delivery shows in the log within moments */
        post: operations["endpoints.test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/erasures": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Erase a customer's personal data, for good */
        post: operations["erasures.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/erasures/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Show what an erasure would remove. It changes nothing */
        post: operations["erasures.preview"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-types": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every version of every event type, by name */
        get: operations["event_types.list"];
        put?: never;
        /** Add an event type, or the next version of one */
        post: operations["event_types.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-types/{type}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One version of an event type */
        get: operations["event_types.get"];
        put?: never;
        post?: never;
        /** Withdraw the newest version of an event type, unless it is in use */
        delete: operations["event_types.delete"];
        options?: never;
        head?: never;
        /** Change a version's description, example or downgrade. Its schema never changes */
        patch: operations["event_types.update"];
        trace?: never;
    };
    "/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Follow or search the event log */
        get: operations["events.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an event */
        get: operations["events.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events/{id}/matches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether each endpoint matched an event, and why not */
        get: operations["events.list_matches"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events/{id}/story": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** All events of an event's order, or of its other entity, newest first and with their deliveries */
        get: operations["events.get_story"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/installation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The version, the pause switch and what the operator has set */
        get: operations["installation.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Pause or resume all deliveries */
        patch: operations["installation.update"];
        trace?: never;
    };
    "/v1/installation/reseal": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Encrypt every stored secret under the current encryption key */
        post: operations["installation.reseal"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/jobs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List bulk jobs, newest first */
        get: operations["jobs.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/jobs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a job's progress */
        get: operations["jobs.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/jobs/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop a job other than an erasure. What it has done stays done */
        post: operations["jobs.cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List keys, newest first */
        get: operations["keys.list"];
        put?: never;
        /** Make a key, at most as wide as your own */
        post: operations["keys.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a key */
        get: operations["keys.get"];
        put?: never;
        post?: never;
        /** Revoke a key, with its sign-ins and portal links */
        delete: operations["keys.revoke"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/overview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The size of the DLQ and the backlog, and which endpoints and sources are in trouble */
        get: operations["overview.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rejected": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List rejected records, newest first */
        get: operations["rejected.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rejected/count": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** How many records a dismissal or a resubmission with these filters would take */
        get: operations["rejected.count"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rejected/dismiss": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Dismiss a selection, or all that match */
        post: operations["rejected.dismiss_many"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rejected/resubmit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resubmit a selection, or all that match */
        post: operations["rejected.resubmit_many"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rejected/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a rejected record */
        get: operations["rejected.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rejected/{id}/dismiss": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Close a record without resubmitting it */
        post: operations["rejected.dismiss"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/rejected/{id}/resubmit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Have ingest read a record again */
        post: operations["rejected.resubmit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Who the caller is */
        get: operations["session.get"];
        put?: never;
        /** Sign in: trade the bearer token for an HttpOnly cookie */
        post: operations["session.open"];
        /** Sign out */
        delete: operations["session.close"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List sources, newest first */
        get: operations["sources.list"];
        put?: never;
        /** Add a shop as a source */
        post: operations["sources.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A source, with its health and its counts of messages and failed checks */
        get: operations["sources.get"];
        put?: never;
        post?: never;
        /** Delete a source, its webhooks in the shop, and the messages that still wait for its shop */
        delete: operations["sources.delete"];
        options?: never;
        head?: never;
        /** Change a source */
        patch: operations["sources.update"];
        trace?: never;
    };
    "/v1/sources/{id}/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Run the scheduled check now, which also mends webhooks */
        post: operations["sources.check"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{id}/connect": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Check the permissions, and make the shop's webhooks or say what to install. It is safe to repeat */
        post: operations["sources.connect"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{id}/kit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Shopware's app or Magento's module, as a zip */
        get: operations["sources.get_kit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{id}/syncs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A source's syncs, newest first */
        get: operations["syncs.list"];
        put?: never;
        /** Page through the shop and tell what receivers have not heard */
        post: operations["syncs.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{id}/syncs/{sync_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A sync's progress */
        get: operations["syncs.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{id}/syncs/{sync_id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop a sync after its current page */
        post: operations["syncs.cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sources/{id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Test the connection to the shop's API, and each permission */
        post: operations["sources.test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Attempts, failures and latency over time */
        get: operations["overview.get_stats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stores": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List stores, newest first */
        get: operations["stores.list"];
        put?: never;
        /** Add a store */
        post: operations["stores.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stores/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a store */
        get: operations["stores.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Change, pause or resume a store */
        patch: operations["stores.update"];
        trace?: never;
    };
    "/v1/stores/{id}/portal-links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a short-lived link with which a store's owner manages its endpoints */
        post: operations["stores.create_portal_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/templates/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The same for an endpoint that is not added yet */
        post: operations["templates.preview"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/templates/starters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Templates to begin with */
        get: operations["templates.list_starters"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Account: {
            id: string;
            name: string;
            partner_id: string | null;
            /** Format: date-time */
            created_at: string;
        };
        Change: {
            id: number;
            /** Format: date-time */
            at: string;
            /** @description Null for the admin token, and for a person */
            key_id: string | null;
            actor: string;
            address: string;
            /** @description The route's operation id */
            action: string;
            target_id: string | null;
            /** @description What was set. A value that may be secret reads "[hidden]" */
            fields: {
                [key: string]: unknown;
            };
        };
        AppliedConfiguration: {
            dry_run: boolean;
            changes: {
                /** @enum {string} */
                kind: "accounts" | "stores" | "types" | "sources" | "endpoints";
                /** @description Its `uid`, its `id`, or for a type `<type>@<schema_version>` */
                name: string;
                /** @description Null for what a dry run would make */
                id: string | null;
                /** @enum {string} */
                action: "create" | "update" | "delete";
                /** @description The place of its entry in the list */
                index: number | null;
                fields: {
                    path: (string | number)[];
                    /** @description JSON text with secrets masked, or null if there was no value */
                    from: string | null;
                    to: string | null;
                }[];
            }[];
            unchanged: number;
            /** @description What `delete` would delete */
            unlisted: {
                /** @enum {string} */
                kind: "accounts" | "stores" | "types" | "sources" | "endpoints";
                /** @description Its `uid`, its `id`, or for a type `<type>@<schema_version>` */
                name: string;
                /** @description Null for what a dry run would make */
                id: string | null;
            }[];
        };
        Delivery: {
            id: string;
            event_id: string;
            endpoint_id: string;
            /** @description Null for an endpoint that reaches beyond your key */
            endpoint_url: string | null;
            type: string;
            store_id: string;
            account_id: string | null;
            entity_id: string | null;
            /** @description Of an event about an order: the number that the customer knows */
            order_number?: string;
            /** @enum {string} */
            status: "pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled";
            /** @description Why it is held, failed or cancelled */
            reason: string | null;
            /** @description Send it with a replay or discard, to act only on what you saw */
            version: number;
            /** @description False once its endpoint is deleted or its event erased */
            replayable: boolean;
            attempt_count: number;
            /** @description Of the last attempt, like `latency_ms` and `error` */
            status_code: number | null;
            latency_ms: number | null;
            /** @description While it is held for a fault of Cartwire, that fault */
            error: string | null;
            next_attempt_at: string | null;
            /** Format: date-time */
            accepted_at: string;
            /** Format: date-time */
            updated_at: string;
        };
        Job: {
            id: string;
            /** @enum {string} */
            kind: "replay" | "discard" | "resubmit" | "dismiss" | "erase" | "backfill";
            /** @enum {string} */
            status: "running" | "done" | "cancelled";
            actor: string;
            endpoint_id: string | null;
            /** @description The filters that it was given. Empty for an erasure */
            purpose: {
                /** @description How many ids it was given */
                selected?: number;
                /** @constant */
                reason?: "endpoint_deleted";
                status?: string[];
                endpoint_id?: string;
                event_id?: string;
                entity_id?: string;
                type?: string;
                store_id?: string;
                source_id?: string;
                code?: string;
                status_code?: number;
                /** Format: date-time */
                since?: string;
                /** Format: date-time */
                until?: string;
                /** Format: date-time */
                failed_since?: string;
                /** Format: date-time */
                failed_until?: string;
                dry_run?: boolean;
                include_overtaken?: boolean;
                to_store_id?: string;
                store_map?: {
                    [key: string]: string;
                };
            };
            /** @description How many there were to look at when it began */
            total: number;
            processed: number;
            /** @description How many of the processed it changed, or in a dry run would change */
            affected: number;
            /** @description How many of the resubmitted records ingest has rejected again */
            rejected_again: number;
            /** @description How many of a backfill's events are older than one that the ordered endpoint has got of their entity */
            overtaken: number;
            per_second: number;
            /** @description Why its last chunk failed. It goes on trying */
            error: string | null;
            /** Format: date-time */
            created_at: string;
            finished_at: string | null;
        };
        DeliveryDetail: {
            id: string;
            event_id: string;
            endpoint_id: string;
            /** @description Null for an endpoint that reaches beyond your key */
            endpoint_url: string | null;
            type: string;
            store_id: string;
            account_id: string | null;
            entity_id: string | null;
            /** @description Of an event about an order: the number that the customer knows */
            order_number?: string;
            /** @enum {string} */
            status: "pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled";
            /** @description Why it is held, failed or cancelled */
            reason: string | null;
            /** @description Send it with a replay or discard, to act only on what you saw */
            version: number;
            /** @description False once its endpoint is deleted or its event erased */
            replayable: boolean;
            attempt_count: number;
            /** @description Of the last attempt, like `latency_ms` and `error` */
            status_code: number | null;
            latency_ms: number | null;
            /** @description While it is held for a fault of Cartwire, that fault */
            error: string | null;
            next_attempt_at: string | null;
            /** Format: date-time */
            accepted_at: string;
            /** Format: date-time */
            updated_at: string;
            attempts: components["schemas"]["Attempt"][];
            /** @description Every change of state, oldest first */
            timeline: {
                /** Format: date-time */
                at: string;
                /** @enum {string} */
                status: "pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled";
                /** @description Why it is held, failed or cancelled */
                reason: string | null;
                next_attempt_at: string | null;
                /** @description The attempt that led to this state */
                attempt_number: number | null;
            }[];
        };
        Attempt: {
            number: number;
            /** Format: date-time */
            at: string;
            url: string | null;
            status_code: number | null;
            latency_ms: number;
            error: string | null;
            response: string | null;
            response_truncated: boolean;
            /** @description Null where it was the event's own body */
            request_body: string | null;
            /** @description Set where a template made the body */
            content_type: string | null;
            batch_size: number | null;
        };
        EndpointWithSecret: {
            id: string;
            /** @description With the values of an HTTP query masked */
            url: string;
            /** @enum {string} */
            status: "active" | "paused" | "disabled";
            disabled_reason: ("gone" | "failing" | "manual") | null;
            store_ids: string[] | null;
            account_ids: string[] | null;
            partner_id: string | null;
            /**
             * @description A unique name of your own, which also works in its paths
             * @default null
             */
            uid: string | null;
            /** @default  */
            description: string;
            /**
             * @default [
             *       "*"
             *     ]
             */
            event_types: string[];
            /**
             * @description A CEL expression over the envelope
             * @default null
             */
            filter: string | null;
            /**
             * @default published
             * @enum {string}
             */
            payload: "published" | "thin" | "latest";
            /**
             * @description Whether a source's events also bring the platform's own object
             * @default false
             */
            platform_object: boolean;
            /**
             * @description The pinned version, by type
             * @default {}
             */
            schema_versions: {
                [key: string]: number;
            };
            /** @default [] */
            withheld_fields: string[];
            /**
             * @description Makes the body, in place of the envelope
             * @default null
             */
            template: {
                /**
                 * @description It also decides how values are escaped
                 * @default application/json
                 */
                content_type: string;
                /** @description Liquid over the envelope's fields, such as `{{ data.object.number }}` */
                body: string;
            } | null;
            /**
             * @default POST
             * @enum {string}
             */
            method: "POST" | "PUT" | "PATCH";
            /**
             * @default standard
             * @enum {string}
             */
            signature_scheme: "standard" | "timestamped" | "split" | "body" | "svix" | "outpost" | "outpost_legacy";
            /** @default {} */
            signature_headers: {
                signature?: string;
                timestamp?: string;
                id?: string;
                type?: string;
            };
            /**
             * @default none
             * @enum {string}
             */
            compression: "none" | "gzip" | "br";
            /**
             * @description The wait before each retry
             * @default [
             *       5,
             *       60,
             *       300,
             *       1800,
             *       7200,
             *       43200
             *     ]
             */
            retry_schedule_seconds: number[];
            /**
             * @default retryable
             * @enum {string}
             */
            retry_on: "retryable" | "any";
            /** @default 10000 */
            timeout_ms: number;
            /** @default 64 */
            max_concurrency: number;
            /** @default null */
            rate_limit_per_second: number | null;
            /**
             * @default none
             * @enum {string}
             */
            ordering: "none" | "entity";
            /**
             * @description What an entity's later events do when one is dead-lettered
             * @default wait
             * @enum {string}
             */
            ordering_on_failure: "wait" | "continue";
            /** @default null */
            batch: {
                /** @default 100 */
                max_events: number;
                /** @default 1048576 */
                max_bytes: number;
                /** @default 500 */
                max_wait_ms: number;
            } | null;
            /** @default [] */
            notify_emails: string[];
            /** @description The version that it gets, for each of its types that has several */
            versions: {
                type: string;
                schema_version: number;
                newest_version: number;
                pinned: boolean;
            }[];
            headers: {
                [key: string]: "***";
            };
            /** @description With its credentials masked */
            auth: ({
                /** @constant */
                type: "basic";
                username: string;
                password: string;
            } | {
                /** @constant */
                type: "bearer";
                token: string;
            } | {
                /** @constant */
                type: "oauth2";
                token_url: string;
                client_id: string;
                client_secret: string;
                scope?: string;
                audience?: string;
                /**
                 * @default basic
                 * @enum {string}
                 */
                client_auth: "basic" | "body";
            } | {
                /** @constant */
                type: "aws";
                access_key_id: string;
                secret_access_key: string;
                session_token?: string;
            } | {
                /** @constant */
                type: "ssh_key";
                username: string;
                private_key: string;
            }) | null;
            /** @description With its values masked */
            tls: {
                ca?: string;
                certificate?: string;
                key?: string;
            } | null;
            auth_type: ("basic" | "bearer" | "oauth2" | "aws" | "ssh_key") | null;
            has_client_certificate: boolean;
            has_private_ca: boolean;
            /** @description Set for an ed25519 secret */
            public_key: string | null;
            previous_secrets_expire_at: string | null;
            /** @description When its URL, secret, headers, `auth` or `tls` last changed */
            secrets_changed_at: string | null;
            /** @description Why its stored secrets cannot be decrypted. Its work waits meanwhile */
            secrets_error: string | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            enabled_at: string;
            /** @description Shown only this once */
            secret: string;
        };
        Endpoint: {
            id: string;
            /** @description With the values of an HTTP query masked */
            url: string;
            /** @enum {string} */
            status: "active" | "paused" | "disabled";
            disabled_reason: ("gone" | "failing" | "manual") | null;
            store_ids: string[] | null;
            account_ids: string[] | null;
            partner_id: string | null;
            /**
             * @description A unique name of your own, which also works in its paths
             * @default null
             */
            uid: string | null;
            /** @default  */
            description: string;
            /**
             * @default [
             *       "*"
             *     ]
             */
            event_types: string[];
            /**
             * @description A CEL expression over the envelope
             * @default null
             */
            filter: string | null;
            /**
             * @default published
             * @enum {string}
             */
            payload: "published" | "thin" | "latest";
            /**
             * @description Whether a source's events also bring the platform's own object
             * @default false
             */
            platform_object: boolean;
            /**
             * @description The pinned version, by type
             * @default {}
             */
            schema_versions: {
                [key: string]: number;
            };
            /** @default [] */
            withheld_fields: string[];
            /**
             * @description Makes the body, in place of the envelope
             * @default null
             */
            template: {
                /**
                 * @description It also decides how values are escaped
                 * @default application/json
                 */
                content_type: string;
                /** @description Liquid over the envelope's fields, such as `{{ data.object.number }}` */
                body: string;
            } | null;
            /**
             * @default POST
             * @enum {string}
             */
            method: "POST" | "PUT" | "PATCH";
            /**
             * @default standard
             * @enum {string}
             */
            signature_scheme: "standard" | "timestamped" | "split" | "body" | "svix" | "outpost" | "outpost_legacy";
            /** @default {} */
            signature_headers: {
                signature?: string;
                timestamp?: string;
                id?: string;
                type?: string;
            };
            /**
             * @default none
             * @enum {string}
             */
            compression: "none" | "gzip" | "br";
            /**
             * @description The wait before each retry
             * @default [
             *       5,
             *       60,
             *       300,
             *       1800,
             *       7200,
             *       43200
             *     ]
             */
            retry_schedule_seconds: number[];
            /**
             * @default retryable
             * @enum {string}
             */
            retry_on: "retryable" | "any";
            /** @default 10000 */
            timeout_ms: number;
            /** @default 64 */
            max_concurrency: number;
            /** @default null */
            rate_limit_per_second: number | null;
            /**
             * @default none
             * @enum {string}
             */
            ordering: "none" | "entity";
            /**
             * @description What an entity's later events do when one is dead-lettered
             * @default wait
             * @enum {string}
             */
            ordering_on_failure: "wait" | "continue";
            /** @default null */
            batch: {
                /** @default 100 */
                max_events: number;
                /** @default 1048576 */
                max_bytes: number;
                /** @default 500 */
                max_wait_ms: number;
            } | null;
            /** @default [] */
            notify_emails: string[];
            /** @description The version that it gets, for each of its types that has several */
            versions: {
                type: string;
                schema_version: number;
                newest_version: number;
                pinned: boolean;
            }[];
            headers: {
                [key: string]: "***";
            };
            /** @description With its credentials masked */
            auth: ({
                /** @constant */
                type: "basic";
                username: string;
                password: string;
            } | {
                /** @constant */
                type: "bearer";
                token: string;
            } | {
                /** @constant */
                type: "oauth2";
                token_url: string;
                client_id: string;
                client_secret: string;
                scope?: string;
                audience?: string;
                /**
                 * @default basic
                 * @enum {string}
                 */
                client_auth: "basic" | "body";
            } | {
                /** @constant */
                type: "aws";
                access_key_id: string;
                secret_access_key: string;
                session_token?: string;
            } | {
                /** @constant */
                type: "ssh_key";
                username: string;
                private_key: string;
            }) | null;
            /** @description With its values masked */
            tls: {
                ca?: string;
                certificate?: string;
                key?: string;
            } | null;
            auth_type: ("basic" | "bearer" | "oauth2" | "aws" | "ssh_key") | null;
            has_client_certificate: boolean;
            has_private_ca: boolean;
            /** @description Set for an ed25519 secret */
            public_key: string | null;
            previous_secrets_expire_at: string | null;
            /** @description When its URL, secret, headers, `auth` or `tls` last changed */
            secrets_changed_at: string | null;
            /** @description Why its stored secrets cannot be decrypted. Its work waits meanwhile */
            secrets_error: string | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            enabled_at: string;
        };
        BodyPreview: {
            /** @enum {string} */
            method: "POST" | "PUT" | "PATCH";
            content_type: string;
            /** @description Before compression, and without the frame of a batch */
            body: string | null;
            /** @description Why the delivery would be held. `body` is then null, or the malformed result */
            error: string | null;
        };
        ErasurePreview: {
            /** @description Their accounts */
            customers: {
                store_id: string;
                id: string;
            }[];
            /** @description The other addresses of those accounts */
            other_emails: string[];
            /** @description Addresses that another account has too. They are not followed */
            shared_emails: string[];
            /** @description At most 100 */
            orders: {
                store_id: string;
                id: string;
                number: string | null;
            }[];
            counts: {
                orders: number;
                /** @description Their data is emptied */
                events: number;
                /** @description Of those events. They are cancelled */
                unsent_deliveries: number;
                /** @description Rejected records, which are emptied */
                rejected: number;
                /** @description Other people's events, in which the text that holds their address is blanked */
                mentions: number;
                /** @description Other events whose stored answers or request bodies name them, and are removed */
                echoes: number;
            };
            checked: number;
            /** @description About how many there are to check */
            total: number;
            /** @description Until it is null, the preview is incomplete: ask again with it */
            next_cursor: string | null;
        };
        EventType: {
            type: string;
            schema_version: number;
            /** @default  */
            description: string;
            /** @description A JSON Schema of the event's `data` */
            schema: {
                [key: string]: unknown;
            };
            /** @description A `data` that fits the schema */
            example?: unknown;
            /** @description The steps that turn this version into the one before it. Needed from version 2 on. */
            downgrade?: ({
                /** @constant */
                op: "remove";
                /** @description Such as `data.object.total` */
                path: string;
            } | {
                /** @constant */
                op: "rename";
                /** @description Such as `data.object.total` */
                path: string;
                /** @description The older name */
                to: string;
            } | {
                /** @constant */
                op: "set";
                /** @description Such as `data.object.total` */
                path: string;
                /** @description CEL over the newer envelope */
                expression: string;
            })[];
            built_in: boolean;
            created_at: string | null;
        };
        Event: {
            id: string;
            type: string;
            schema_version: number;
            store_id: string;
            account_id?: string;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            accepted_at: string;
            entity_id: string;
            /** @description Of an event about an order: the number that the customer knows */
            order_number?: string;
            /**
             * Format: date-time
             * @description Set once its data has been erased
             */
            erased_at?: string;
            /** @description Why `data` is null: it cannot be put into the version of the key's endpoint */
            error?: string;
            /** @description Byte for byte as published */
            data: unknown;
        };
        EventDetail: {
            id: string;
            type: string;
            schema_version: number;
            store_id: string;
            account_id?: string;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            accepted_at: string;
            entity_id: string;
            /** @description Of an event about an order: the number that the customer knows */
            order_number?: string;
            /**
             * Format: date-time
             * @description Set once its data has been erased
             */
            erased_at?: string;
            /** @description Why `data` is null: it cannot be put into the version of the key's endpoint */
            error?: string;
            /** @description Byte for byte as published */
            data: unknown;
            /** @description The envelope as text, for a client whose JSON parser would round its numbers */
            body: string;
            masked: boolean;
            source_id: string | null;
            trace_id: string;
            trace_url: string | null;
        };
        Match: {
            endpoint_id: string;
            url: string;
            matched: boolean;
            /** @description Why not, judged by the settings of today */
            reason: string | null;
        };
        StoryEvent: {
            id: string;
            type: string;
            schema_version: number;
            store_id: string;
            account_id?: string;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            accepted_at: string;
            entity_id: string;
            /** @description Of an event about an order: the number that the customer knows */
            order_number?: string;
            /**
             * Format: date-time
             * @description Set once its data has been erased
             */
            erased_at?: string;
            /** @description Why `data` is null: it cannot be put into the version of the key's endpoint */
            error?: string;
            /** @description Byte for byte as published */
            data: unknown;
            deliveries: components["schemas"]["Delivery"][];
        };
        Installation: {
            version: string;
            paused: boolean;
            /** @description Where shops publish */
            ingest_url: string;
            retention_days: number;
            kafka_retention_days: number;
        };
        KeyWithToken: {
            id: string;
            name: string;
            /** @enum {string} */
            role: "admin" | "operator" | "viewer" | "publisher";
            store_ids: string[] | null;
            account_ids: string[] | null;
            partner_id: string | null;
            endpoint_id: string | null;
            /** @description The token's last characters */
            token_hint: string;
            /** Format: date-time */
            created_at: string;
            expires_at: string | null;
            /** @description To the minute */
            last_used_at: string | null;
            /** @description Shown only this once */
            token: string;
        };
        Key: {
            id: string;
            name: string;
            /** @enum {string} */
            role: "admin" | "operator" | "viewer" | "publisher";
            store_ids: string[] | null;
            account_ids: string[] | null;
            partner_id: string | null;
            endpoint_id: string | null;
            /** @description The token's last characters */
            token_hint: string;
            /** Format: date-time */
            created_at: string;
            expires_at: string | null;
            /** @description To the minute */
            last_used_at: string | null;
        };
        EndpointHealth: {
            id: string;
            url: string;
            description: string;
            /** @enum {string} */
            status: "active" | "paused" | "disabled";
            disabled_reason: string | null;
            failing_since: string | null;
            breaker_open: boolean;
            /** @description Failed deliveries that are neither replayed nor discarded */
            dlq_size: number;
            /** @description Held deliveries */
            backlog_size: number;
            retrying: number;
            succeeded_last_hour: number;
            failed_last_hour: number;
        };
        SharedEndpointHealth: {
            id: string;
            /** @enum {string} */
            status: "active" | "paused" | "disabled";
            failing_since: string | null;
            breaker_open: boolean;
            /** @description Failed deliveries that are neither replayed nor discarded */
            dlq_size: number;
            /** @description Held deliveries */
            backlog_size: number;
            retrying: number;
            succeeded_last_hour: number;
            failed_last_hour: number;
        };
        SourceHealth: {
            /** @enum {string} */
            status: "ok" | "warning" | "broken";
            /** @description The worst first */
            problems: {
                /** @enum {string} */
                code: "secrets_unreadable" | "shop_failing" | "credentials_refused" | "missing_permission" | "not_connected" | "webhooks_broken" | "webhooks_restored" | "signatures_failing" | "loads_waiting" | "sync_failed" | "events_missed" | "no_credentials";
                /** @enum {string} */
                severity: "warning" | "broken";
                /** @description What is wrong, and what to do about it */
                message: string;
                /**
                 * Format: date-time
                 * @description When it was first seen
                 */
                since: string;
            }[];
            /** @description When the shop was last checked */
            checked_at: string | null;
        };
        Rejected: {
            id: string;
            /** @enum {string} */
            status: "open" | "resubmitted" | "dismissed" | "erased";
            /** Format: date-time */
            rejected_at: string;
            resubmitted_at: string | null;
            dismissed_at: string | null;
            /** @description What ingest made of it again. Null until that is known */
            outcome: ("accepted" | "rejected") | null;
            /** @description The record that it became, if it was rejected again */
            successor_id: string | null;
            code: string;
            reason: string;
            origin: {
                topic: string;
                partition: number;
                offset: number;
            } | null;
            source_id: string | null;
            store_id: string | null;
            bytes: number;
            truncated: boolean;
            resubmittable: boolean;
        };
        RejectedDetail: {
            id: string;
            /** @enum {string} */
            status: "open" | "resubmitted" | "dismissed" | "erased";
            /** Format: date-time */
            rejected_at: string;
            resubmitted_at: string | null;
            dismissed_at: string | null;
            /** @description What ingest made of it again. Null until that is known */
            outcome: ("accepted" | "rejected") | null;
            /** @description The record that it became, if it was rejected again */
            successor_id: string | null;
            code: string;
            reason: string;
            origin: {
                topic: string;
                partition: number;
                offset: number;
            } | null;
            source_id: string | null;
            store_id: string | null;
            bytes: number;
            truncated: boolean;
            resubmittable: boolean;
            headers: {
                [key: string]: string;
            };
            /** @description As UTF-8. Null for a viewer, like `value_base64`: input of unknown shape cannot be masked */
            value: string | null;
            value_base64: string | null;
        };
        Session: {
            /** @description Null for the admin token, and for a person */
            key_id: string | null;
            name: string;
            /** @enum {string} */
            role: "admin" | "operator" | "viewer" | "portal" | "publisher" | "receiver";
            store_ids: string[] | null;
            account_ids: string[] | null;
            partner_id: string | null;
            endpoint_id: string | null;
            expires_at: string | null;
        };
        Source: {
            id: string;
            /** @enum {string} */
            platform: "magento" | "shopware" | "woocommerce" | "shopify";
            store_id: string;
            /**
             * @description A unique name of your own, which also works in its paths
             * @default null
             */
            uid: string | null;
            /** @default  */
            name: string;
            /**
             * @description The common DTO, or the platform's own object
             * @default dto
             * @enum {string}
             */
            payload: "dto" | "platform";
            /**
             * @description The shop's own fields of an order that are passed on in `metadata`
             * @default []
             */
            metadata_keys: string[];
            /**
             * @description Our store for each store view or sales channel. Null drops its events; `*` stands for all others
             * @default {}
             */
            store_map: {
                [key: string]: string | null;
            };
            /**
             * @description Whether the source has an inbox topic of its own
             * @default false
             */
            inbox: boolean;
            /**
             * @description The shop's base address
             * @default null
             */
            api_url: string | null;
            /**
             * @description The address at which this shop reaches ingest, in place of `CARTWIRE_INGEST_URL`
             * @default null
             */
            ingest_url: string | null;
            /**
             * @description Requests to the shop at one time
             * @default 4
             */
            max_concurrency: number;
            /**
             * @description Requests to the shop
             * @default 20
             */
            rate_limit_per_second: number;
            /**
             * @description How often to reconcile with the shop, where the source has credentials. Null switches that off
             * @default 900
             */
            sync_interval_seconds: number | null;
            /**
             * @description Shopware: the name in the app's manifest
             * @default Cartwire
             */
            app_name: string;
            /** @description Where the shop posts. Only a path unless `ingest_url` or `CARTWIRE_INGEST_URL` is set */
            url: string;
            inbox_topic: string | null;
            /** @description With the values of its query masked */
            load_url: string | null;
            credentials_type: string | null;
            /** @description Shopware: the shop that has completed the handshake */
            registered_shop_url: string | null;
            /** @description When a user last changed its secret, credentials or load URL */
            secrets_changed_at: string | null;
            /** @description Why its stored secrets cannot be decrypted. Its work waits meanwhile */
            secrets_error: string | null;
            can_sync: boolean;
            health: components["schemas"]["SourceHealth"];
            activity: {
                pinged: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                signed: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                consumed: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                accepted: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                dropped: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                rejected: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                failed_checks: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                failed_loads: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
                unbalanced: {
                    count: number;
                    last_at: string | null;
                    last_reason: string | null;
                };
            };
            /** @description Shown once, when the source is made */
            secret?: string;
            /** Format: date-time */
            created_at: string;
        };
        SourceConnect: {
            /** @description Whether all went well that Cartwire can do. A `kit` may still have to be installed */
            ok: boolean;
            /** @description Where the shop is told to post */
            url: string;
            /** @description What is wrong, with the shop's own answer */
            error: string | null;
            missing_permissions: {
                /** @description As the shop calls it */
                name: string;
                needed_for: string;
            }[];
            webhooks: {
                /** @description Were in order */
                active: string[];
                created: string[];
                /** @description Had been switched off, and are on again */
                restored: string[];
                /** @description What must be mended in the shop */
                problems: string[];
            } | null;
            /** @description What to install in a shop whose API cannot make webhooks */
            kit: {
                filename: string;
                /** @description Where this API gives the zip */
                path: string;
                steps: {
                    text: string;
                    command?: string;
                }[];
            } | null;
            health: components["schemas"]["SourceHealth"];
        };
        SourceSync: {
            id: string;
            source_id: string;
            /** @description Whether Cartwire started it by itself */
            scheduled: boolean;
            /** @description Whether it catches up on a time when webhooks were off */
            gap: boolean;
            /** Format: date-time */
            since: string;
            kinds: ("order" | "product" | "customer")[];
            /** @enum {string} */
            status: "running" | "done" | "failed" | "cancelled";
            /** @description The kind under way */
            kind: ("order" | "product" | "customer") | null;
            /** @description Entities of that kind still to check, where the shop says */
            remaining: number | null;
            checked: number;
            /** @description Events that had not been told */
            published: number;
            /** @description Those of them that a webhook should have brought. Only counted where `scheduled` */
            missed: number;
            /** @description Entities that could not be read, or whose store view is not in `store_map` */
            skipped: number;
            /** @description Why it failed, or why the last entity was skipped */
            error: string | null;
            /** @description What a running sync has been waiting for, if for more than a few seconds */
            stalled_reason: string | null;
            /** Format: date-time */
            started_at: string;
            finished_at: string | null;
        };
        SourceConnection: {
            ok: boolean;
            latency_ms: number;
            error: string | null;
            missing_permissions: {
                /** @description As the shop calls it */
                name: string;
                needed_for: string;
            }[];
        };
        Store: {
            id: string;
            name: string;
            account_id: string | null;
            partner_id: string | null;
            paused: boolean;
            notify_emails: string[];
            /** Format: date-time */
            created_at: string;
        };
    };
    responses: {
        /** @description A refusal or a fault */
        Problem: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": {
                    title: string;
                    status: number;
                    code: string;
                    detail: string;
                    field?: string;
                    errors?: {
                        field: string;
                        message: string;
                    }[];
                };
            };
        };
    };
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    "accounts.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                partner_id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Account"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "accounts.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string;
                    partner_id?: string | null;
                    id: string;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "accounts.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "accounts.update": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string;
                    partner_id?: string | null;
                    /** @description Fields as you last read them. If one has changed since, the answer is 409 and nothing is saved */
                    expected?: {
                        [key: string]: unknown;
                    };
                    readonly id?: unknown;
                    readonly created_at?: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "changes.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                target_id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Change"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "configuration.export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description The lists accounts, stores, types, sources, endpoints. An entry has the fields of the POST that makes such a thing */
                        configuration: {
                            [key: string]: unknown;
                        };
                        /** @description The path of each value in `configuration` that is, or holds, a mask */
                        secrets: (string | number)[][];
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "configuration.apply": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description The lists accounts, stores, types, sources, endpoints. An entry has the fields of the POST that makes such a thing */
                    configuration: {
                        [key: string]: unknown;
                    };
                    /**
                     * @description Checks everything and gives the difference, but changes nothing
                     * @default false
                     */
                    dry_run?: boolean;
                    /**
                     * @description Deletes the endpoints, sources and types that their list lacks
                     * @default false
                     */
                    delete?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AppliedConfiguration"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "deliveries.list": {
        parameters: {
            query?: {
                status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                endpoint_id?: string;
                event_id?: string;
                entity_id?: string;
                type?: string;
                store_id?: string;
                status_code?: number;
                since?: string | number;
                until?: string | number;
                failed_since?: string | number;
                failed_until?: string | number;
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Delivery"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "deliveries.count": {
        parameters: {
            query?: {
                status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                endpoint_id?: string;
                event_id?: string;
                entity_id?: string;
                type?: string;
                store_id?: string;
                status_code?: number;
                since?: string | number;
                until?: string | number;
                failed_since?: string | number;
                failed_until?: string | number;
                pin?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        count: number;
                        /** @description Counting stops at 10,000 */
                        more: boolean;
                        /** @description Add these to the filters of a replay or discard, and it takes no more than were counted */
                        pinned?: {
                            /** Format: date-time */
                            as_of: string;
                            /** Format: date-time */
                            since?: string;
                            /** Format: date-time */
                            failed_since?: string;
                        };
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "deliveries.discard_many": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description By default `failed`, or with `ids` any but `delivered` */
                    status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                    endpoint_id?: string;
                    event_id?: string;
                    entity_id?: string;
                    type?: string;
                    store_id?: string;
                    /** @description Of the last attempt; 0 for a failed or retrying delivery that got no answer */
                    status_code?: number;
                    /** @description The event was accepted at or after this time */
                    since?: string | number;
                    /** @description The event was accepted before this time */
                    until?: string | number;
                    /** @description It went to the DLQ at or after this time, and is still there */
                    failed_since?: string | number;
                    /** @description It went to the DLQ before this time, and is still there */
                    failed_until?: string | number;
                    ids?: string[];
                    /** @description By id. Passes over each that has been replayed, delivered or cancelled since that `version` */
                    versions?: {
                        [key: string]: number;
                    };
                    /** @description Passes over all that were accepted or have ended after this time. By default now */
                    as_of?: string | number;
                    /**
                     * @description How many the job takes up in a second
                     * @default 1000
                     */
                    per_second?: number;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "deliveries.replay_many": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description By default `failed`, or with `ids` any but `delivered` */
                    status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                    endpoint_id?: string;
                    event_id?: string;
                    entity_id?: string;
                    type?: string;
                    store_id?: string;
                    /** @description Of the last attempt; 0 for a failed or retrying delivery that got no answer */
                    status_code?: number;
                    /** @description The event was accepted at or after this time */
                    since?: string | number;
                    /** @description The event was accepted before this time */
                    until?: string | number;
                    /** @description It went to the DLQ at or after this time, and is still there */
                    failed_since?: string | number;
                    /** @description It went to the DLQ before this time, and is still there */
                    failed_until?: string | number;
                    ids?: string[];
                    /** @description By id. Passes over each that has been replayed, delivered or cancelled since that `version` */
                    versions?: {
                        [key: string]: number;
                    };
                    /** @description Passes over all that were accepted or have ended after this time. By default now */
                    as_of?: string | number;
                    /**
                     * @description How many the job takes up in a second
                     * @default 1000
                     */
                    per_second?: number;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "deliveries.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "deliveries.discard": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Answers 409 if it has been replayed, delivered or cancelled since */
                    version?: number;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "deliveries.replay": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Answers 409 if it has been replayed, delivered or cancelled since */
                    version?: number;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                status?: "active" | "paused" | "disabled";
                uid?: string;
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Endpoint"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description HTTP, Kafka, RabbitMQ, SQS or SFTP, by its scheme. A user and password in it become Basic `auth`. Another origin gets no stored credentials or headers */
                    url: string;
                    /** @enum {string} */
                    status?: "active" | "paused" | "disabled";
                    store_ids?: string[] | null;
                    account_ids?: string[] | null;
                    /** @description Covers the partner's accounts, later ones too, and its own stores */
                    partner_id?: string | null;
                    /**
                     * @description A unique name of your own, which also works in its paths
                     * @example null
                     */
                    uid?: string | null;
                    /** @example  */
                    description?: string;
                    /**
                     * @example [
                     *       "*"
                     *     ]
                     */
                    event_types?: string[];
                    /**
                     * @description A CEL expression over the envelope
                     * @example null
                     */
                    filter?: string | null;
                    /** @enum {string} */
                    payload?: "published" | "thin" | "latest";
                    /**
                     * @description Whether a source's events also bring the platform's own object
                     * @example false
                     */
                    platform_object?: boolean;
                    /**
                     * @description The pinned version, by type
                     * @example {}
                     */
                    schema_versions?: {
                        [key: string]: number;
                    };
                    /** @example [] */
                    withheld_fields?: string[];
                    /**
                     * @description Makes the body, in place of the envelope
                     * @example null
                     */
                    template?: {
                        /**
                         * @description It also decides how values are escaped
                         * @default application/json
                         */
                        content_type?: string;
                        /** @description Liquid over the envelope's fields, such as `{{ data.object.number }}` */
                        body: string;
                    } | null;
                    /** @enum {string} */
                    method?: "POST" | "PUT" | "PATCH";
                    /** @enum {string} */
                    signature_scheme?: "standard" | "timestamped" | "split" | "body" | "svix" | "outpost" | "outpost_legacy";
                    /** @example {} */
                    signature_headers?: {
                        signature?: string;
                        timestamp?: string;
                        id?: string;
                        type?: string;
                    };
                    /** @enum {string} */
                    compression?: "none" | "gzip" | "br";
                    /**
                     * @description The wait before each retry
                     * @example [
                     *       5,
                     *       60,
                     *       300,
                     *       1800,
                     *       7200,
                     *       43200
                     *     ]
                     */
                    retry_schedule_seconds?: number[];
                    /** @enum {string} */
                    retry_on?: "retryable" | "any";
                    /** @example 10000 */
                    timeout_ms?: number;
                    /** @example 64 */
                    max_concurrency?: number;
                    /** @example null */
                    rate_limit_per_second?: number | null;
                    /** @enum {string} */
                    ordering?: "none" | "entity";
                    /**
                     * @description What an entity's later events do when one is dead-lettered
                     * @enum {string}
                     */
                    ordering_on_failure?: "wait" | "continue";
                    /** @example null */
                    batch?: {
                        /** @default 100 */
                        max_events?: number;
                        /** @default 1048576 */
                        max_bytes?: number;
                        /** @default 500 */
                        max_wait_ms?: number;
                    } | null;
                    /** @example [] */
                    notify_emails?: string[];
                    /** @description By default a random one */
                    secret?: string;
                    /** @description Replaces all. The value "***" keeps the stored one */
                    headers?: {
                        [key: string]: string;
                    };
                    /** @description Replaces all. The value "***" keeps the stored one */
                    auth?: ({
                        /** @constant */
                        type: "basic";
                        username: string;
                        password: string;
                    } | {
                        /** @constant */
                        type: "bearer";
                        token: string;
                    } | {
                        /** @constant */
                        type: "oauth2";
                        token_url: string;
                        client_id: string;
                        client_secret: string;
                        scope?: string;
                        audience?: string;
                        /**
                         * @default basic
                         * @enum {string}
                         */
                        client_auth?: "basic" | "body";
                    } | {
                        /** @constant */
                        type: "aws";
                        access_key_id: string;
                        secret_access_key: string;
                        session_token?: string;
                    } | {
                        /** @constant */
                        type: "ssh_key";
                        username: string;
                        private_key: string;
                    }) | null;
                    /** @description Replaces all. The value "***" keeps the stored one */
                    tls?: {
                        ca?: string;
                        certificate?: string;
                        key?: string;
                    } | null;
                    /**
                     * @description The kind of secret to make
                     * @enum {string}
                     */
                    key_type?: "hmac" | "ed25519";
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointWithSecret"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Endpoint"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.update": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description HTTP, Kafka, RabbitMQ, SQS or SFTP, by its scheme. A user and password in it become Basic `auth`. Another origin gets no stored credentials or headers */
                    url?: string;
                    /** @enum {string} */
                    status?: "active" | "paused" | "disabled";
                    store_ids?: string[] | null;
                    account_ids?: string[] | null;
                    /** @description Covers the partner's accounts, later ones too, and its own stores */
                    partner_id?: string | null;
                    /**
                     * @description A unique name of your own, which also works in its paths
                     * @example null
                     */
                    uid?: string | null;
                    /** @example  */
                    description?: string;
                    /**
                     * @example [
                     *       "*"
                     *     ]
                     */
                    event_types?: string[];
                    /**
                     * @description A CEL expression over the envelope
                     * @example null
                     */
                    filter?: string | null;
                    /** @enum {string} */
                    payload?: "published" | "thin" | "latest";
                    /**
                     * @description Whether a source's events also bring the platform's own object
                     * @example false
                     */
                    platform_object?: boolean;
                    /**
                     * @description The pinned version, by type
                     * @example {}
                     */
                    schema_versions?: {
                        [key: string]: number;
                    };
                    /** @example [] */
                    withheld_fields?: string[];
                    /**
                     * @description Makes the body, in place of the envelope
                     * @example null
                     */
                    template?: {
                        /**
                         * @description It also decides how values are escaped
                         * @default application/json
                         */
                        content_type?: string;
                        /** @description Liquid over the envelope's fields, such as `{{ data.object.number }}` */
                        body: string;
                    } | null;
                    /** @enum {string} */
                    method?: "POST" | "PUT" | "PATCH";
                    /** @enum {string} */
                    signature_scheme?: "standard" | "timestamped" | "split" | "body" | "svix" | "outpost" | "outpost_legacy";
                    /** @example {} */
                    signature_headers?: {
                        signature?: string;
                        timestamp?: string;
                        id?: string;
                        type?: string;
                    };
                    /** @enum {string} */
                    compression?: "none" | "gzip" | "br";
                    /**
                     * @description The wait before each retry
                     * @example [
                     *       5,
                     *       60,
                     *       300,
                     *       1800,
                     *       7200,
                     *       43200
                     *     ]
                     */
                    retry_schedule_seconds?: number[];
                    /** @enum {string} */
                    retry_on?: "retryable" | "any";
                    /** @example 10000 */
                    timeout_ms?: number;
                    /** @example 64 */
                    max_concurrency?: number;
                    /** @example null */
                    rate_limit_per_second?: number | null;
                    /** @enum {string} */
                    ordering?: "none" | "entity";
                    /**
                     * @description What an entity's later events do when one is dead-lettered
                     * @enum {string}
                     */
                    ordering_on_failure?: "wait" | "continue";
                    /** @example null */
                    batch?: {
                        /** @default 100 */
                        max_events?: number;
                        /** @default 1048576 */
                        max_bytes?: number;
                        /** @default 500 */
                        max_wait_ms?: number;
                    } | null;
                    /** @example [] */
                    notify_emails?: string[];
                    /** @description By default a random one */
                    secret?: string;
                    /** @description Replaces all. The value "***" keeps the stored one */
                    headers?: {
                        [key: string]: string;
                    };
                    /** @description Replaces all. The value "***" keeps the stored one */
                    auth?: ({
                        /** @constant */
                        type: "basic";
                        username: string;
                        password: string;
                    } | {
                        /** @constant */
                        type: "bearer";
                        token: string;
                    } | {
                        /** @constant */
                        type: "oauth2";
                        token_url: string;
                        client_id: string;
                        client_secret: string;
                        scope?: string;
                        audience?: string;
                        /**
                         * @default basic
                         * @enum {string}
                         */
                        client_auth?: "basic" | "body";
                    } | {
                        /** @constant */
                        type: "aws";
                        access_key_id: string;
                        secret_access_key: string;
                        session_token?: string;
                    } | {
                        /** @constant */
                        type: "ssh_key";
                        username: string;
                        private_key: string;
                    }) | null;
                    /** @description Replaces all. The value "***" keeps the stored one */
                    tls?: {
                        ca?: string;
                        certificate?: string;
                        key?: string;
                    } | null;
                    /** @description Fields as you last read them. If one has changed since, the answer is 409 and nothing is saved */
                    expected?: {
                        [key: string]: unknown;
                    };
                    readonly id?: unknown;
                    readonly disabled_reason?: unknown;
                    readonly versions?: unknown;
                    readonly auth_type?: unknown;
                    readonly has_client_certificate?: unknown;
                    readonly has_private_ca?: unknown;
                    readonly public_key?: unknown;
                    readonly previous_secrets_expire_at?: unknown;
                    readonly secrets_changed_at?: unknown;
                    readonly secrets_error?: unknown;
                    readonly created_at?: unknown;
                    readonly enabled_at?: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Endpoint"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.backfill": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Events that were accepted from this time on. By default all in the log */
                    since?: string | number;
                    /** @description Events that were accepted before this time. By default now */
                    until?: string | number;
                    /** @description Only those of the endpoint's types that match this too */
                    type?: string;
                    /** @description Only this one of the endpoint's stores */
                    store_id?: string;
                    /**
                     * @description Sends an ordered endpoint also the events that are older than one which it has got of their entity
                     * @default false
                     */
                    include_overtaken?: boolean;
                    /**
                     * @description The job only counts
                     * @default false
                     */
                    dry_run?: boolean;
                    /**
                     * @description How many the job takes up in a second
                     * @default 1000
                     */
                    per_second?: number;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.discard": {
        parameters: {
            query?: {
                status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                since?: string | number;
                until?: string | number;
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description By default `failed`, or with `ids` any but `delivered` */
                    status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                    event_id?: string;
                    entity_id?: string;
                    type?: string;
                    store_id?: string;
                    /** @description Of the last attempt; 0 for a failed or retrying delivery that got no answer */
                    status_code?: number;
                    /** @description The event was accepted at or after this time */
                    since?: string | number;
                    /** @description The event was accepted before this time */
                    until?: string | number;
                    /** @description It went to the DLQ at or after this time, and is still there */
                    failed_since?: string | number;
                    /** @description It went to the DLQ before this time, and is still there */
                    failed_until?: string | number;
                    ids?: string[];
                    /** @description By id. Passes over each that has been replayed, delivered or cancelled since that `version` */
                    versions?: {
                        [key: string]: number;
                    };
                    /** @description Passes over all that were accepted or have ended after this time. By default now */
                    as_of?: string | number;
                    /**
                     * @description How many the job takes up in a second
                     * @default 1000
                     */
                    per_second?: number;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.preview": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description Makes the body, in place of the envelope
                     * @example null
                     */
                    template?: {
                        /**
                         * @description It also decides how values are escaped
                         * @default application/json
                         */
                        content_type?: string;
                        /** @description Liquid over the envelope's fields, such as `{{ data.object.number }}` */
                        body: string;
                    } | null;
                    /** @enum {string} */
                    method?: "POST" | "PUT" | "PATCH";
                    /** @enum {string} */
                    payload?: "published" | "thin" | "latest";
                    /**
                     * @description Whether a source's events also bring the platform's own object
                     * @example false
                     */
                    platform_object?: boolean;
                    /**
                     * @description The pinned version, by type
                     * @example {}
                     */
                    schema_versions?: {
                        [key: string]: number;
                    };
                    /** @example [] */
                    withheld_fields?: string[];
                    /** @description A logged event */
                    event_id?: string;
                    /**
                     * @description Without `event_id`, the catalogue's example of this is taken
                     * @default order.placed
                     */
                    type?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BodyPreview"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.replay": {
        parameters: {
            query?: {
                status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                since?: string | number;
                until?: string | number;
            };
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description By default `failed`, or with `ids` any but `delivered` */
                    status?: ("pending" | "held" | "retrying" | "delivered" | "failed" | "cancelled")[];
                    event_id?: string;
                    entity_id?: string;
                    type?: string;
                    store_id?: string;
                    /** @description Of the last attempt; 0 for a failed or retrying delivery that got no answer */
                    status_code?: number;
                    /** @description The event was accepted at or after this time */
                    since?: string | number;
                    /** @description The event was accepted before this time */
                    until?: string | number;
                    /** @description It went to the DLQ at or after this time, and is still there */
                    failed_since?: string | number;
                    /** @description It went to the DLQ before this time, and is still there */
                    failed_until?: string | number;
                    ids?: string[];
                    /** @description By id. Passes over each that has been replayed, delivered or cancelled since that `version` */
                    versions?: {
                        [key: string]: number;
                    };
                    /** @description Passes over all that were accepted or have ended after this time. By default now */
                    as_of?: string | number;
                    /**
                     * @description How many the job takes up in a second
                     * @default 1000
                     */
                    per_second?: number;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.rotate_secret": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description By default a random one */
                    secret?: string;
                    /**
                     * @description The kind of secret to make
                     * @enum {string}
                     */
                    key_type?: "hmac" | "ed25519";
                    /**
                     * @description How long the earlier secrets go on signing
                     * @default 86400
                     */
                    overlap_seconds?: number;
                    /** @description Fields as you last read them. If one has changed since, the answer is 409 and nothing is saved */
                    expected?: {
                        [key: string]: unknown;
                    };
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointWithSecret"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "endpoints.test": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @default cartwire.test */
                    type?: string;
                    /** @description By default the first of the endpoint's stores */
                    store_id?: string;
                    /** @description By default the one that the endpoint gets. `data` without it is not checked, and counts as version 1 */
                    schema_version?: number;
                    /** @description By default the catalogue's example */
                    data?: {
                        [key: string]: unknown;
                    };
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        event_id: string;
                        delivery_id: string;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "erasures.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description By default every store of your key. Needed with ids */
                    store_id?: string;
                    customer_id?: string | number;
                    email?: string;
                    /** @description The shop's ids of orders that name nobody, such as one taken by phone */
                    order_ids?: (string | number)[];
                    /** @description The customer ids and other addresses of a preview that are theirs. By default, all that are found */
                    linked?: (string | number)[];
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "erasures.preview": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description By default every store of your key. Needed with ids */
                    store_id?: string;
                    customer_id?: string | number;
                    email?: string;
                    /** @description The shop's ids of orders that name nobody, such as one taken by phone */
                    order_ids?: (string | number)[];
                    /** @description The customer ids and other addresses of a preview that are theirs. By default, all that are found */
                    linked?: (string | number)[];
                    /** @description The `next_cursor` of the answer before */
                    cursor?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErasurePreview"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "event_types.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                type?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["EventType"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "event_types.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    type: string;
                    /** @description By default the next one */
                    schema_version?: number;
                    /** @description With `schema_version: 1`, puts your own shape in the place of a built-in type and all its versions */
                    replace_built_in?: boolean;
                    /** @default  */
                    description?: string;
                    /** @description A JSON Schema of the event's `data` */
                    schema: {
                        [key: string]: unknown;
                    };
                    /** @description A `data` that fits the schema */
                    example?: unknown;
                    /** @description The steps that turn this version into the one before it. Needed from version 2 on. */
                    downgrade?: ({
                        /** @constant */
                        op: "remove";
                        /** @description Such as `data.object.total` */
                        path: string;
                    } | {
                        /** @constant */
                        op: "rename";
                        /** @description Such as `data.object.total` */
                        path: string;
                        /** @description The older name */
                        to: string;
                    } | {
                        /** @constant */
                        op: "set";
                        /** @description Such as `data.object.total` */
                        path: string;
                        /** @description CEL over the newer envelope */
                        expression: string;
                    })[];
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventType"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "event_types.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                type: string;
                version: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventType"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "event_types.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                type: string;
                version: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    "event_types.update": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                type: string;
                version: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    description?: string;
                    /** @description A `data` that fits the schema */
                    example?: unknown;
                    /** @description The steps that turn this version into the one before it. Needed from version 2 on. */
                    downgrade?: ({
                        /** @constant */
                        op: "remove";
                        /** @description Such as `data.object.total` */
                        path: string;
                    } | {
                        /** @constant */
                        op: "rename";
                        /** @description Such as `data.object.total` */
                        path: string;
                        /** @description The older name */
                        to: string;
                    } | {
                        /** @constant */
                        op: "set";
                        /** @description Such as `data.object.total` */
                        path: string;
                        /** @description CEL over the newer envelope */
                        expression: string;
                    })[];
                    /** @description Fields as you last read them. If one has changed since, the answer is 409 and nothing is saved */
                    expected?: {
                        [key: string]: unknown;
                    };
                    readonly type?: unknown;
                    readonly schema_version?: unknown;
                    readonly schema?: unknown;
                    readonly built_in?: unknown;
                    readonly created_at?: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventType"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "events.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                payload?: "published" | "latest";
                order?: "asc" | "desc";
                q?: string;
                created_after?: string | number;
                created_before?: string | number;
                type?: string;
                store_id?: string;
                account_id?: string;
                entity_id?: string;
                source_id?: string;
                endpoint_id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Event"][];
                        /** @description With `order=asc`, null only on an empty page: then keep the cursor you have */
                        next_cursor: string | null;
                        has_more: boolean;
                        /**
                         * @description Set if `q` left out the newest events, which are not indexed yet
                         * @constant
                         */
                        indexing?: true;
                        /** @description Where a follower goes on with `order=asc`: after this page or, from `order=desc`, after all that is logged */
                        tail_cursor: string;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "events.get": {
        parameters: {
            query?: {
                payload?: "published" | "latest";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "events.list_matches": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Match"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "events.get_story": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["StoryEvent"][];
                        next_cursor: string | null;
                        /**
                         * @description Set if the search stopped early, so that events may be missing
                         * @constant
                         */
                        partial?: true;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "installation.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Installation"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "installation.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Holds every delivery */
                    paused: boolean;
                    readonly version?: unknown;
                    readonly ingest_url?: unknown;
                    readonly retention_days?: unknown;
                    readonly kafka_retention_days?: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Installation"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "installation.reseal": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description How many rows were under an old key. At 0, the old keys can go */
                        resealed: number;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "jobs.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                status?: "running" | "done" | "cancelled";
                endpoint_id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Job"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "jobs.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "jobs.cancel": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "keys.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Key"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "keys.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string;
                    /** @enum {string} */
                    role: "admin" | "operator" | "viewer" | "publisher";
                    store_ids?: string[] | null;
                    account_ids?: string[] | null;
                    /** @description Covers the partner's accounts, later ones too, and its own stores */
                    partner_id?: string | null;
                    /** @description Makes a viewer key that reads only this endpoint's events, as it gets them */
                    endpoint_id?: string | null;
                    expires_at?: (string | number) | null;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyWithToken"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "keys.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "keys.revoke": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    "overview.get": {
        parameters: {
            query?: {
                endpoint_id?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description Failed deliveries that are neither replayed nor discarded */
                        dlq_size: number;
                        /** @description Held deliveries */
                        backlog_size: number;
                        retrying: number;
                        endpoint_count: number;
                        /** @description Those in the worst trouble first */
                        endpoints: components["schemas"]["EndpointHealth"][];
                        /** @description Those that get your stores' events but reach beyond your key, with the figures of your stores */
                        shared_endpoints: components["schemas"]["SharedEndpointHealth"][];
                        /** @description Rejected records that are open. 0 for a portal link, or with `endpoint_id` */
                        rejected_count: number;
                        /** @description None with `endpoint_id` */
                        paused_stores: {
                            id: string;
                            name: string;
                        }[];
                        /** @description Those with a problem, the worst first. None for a portal link, or with `endpoint_id` */
                        sources: {
                            id: string;
                            /** @enum {string} */
                            platform: "magento" | "shopware" | "woocommerce" | "shopify";
                            /** @default  */
                            name: string;
                            health: components["schemas"]["SourceHealth"];
                        }[];
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "rejected.list": {
        parameters: {
            query?: {
                code?: string;
                store_id?: string;
                source_id?: string;
                since?: string | number;
                until?: string | number;
                status?: "open" | "resubmitted" | "dismissed" | "erased";
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Rejected"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "rejected.count": {
        parameters: {
            query?: {
                code?: string;
                store_id?: string;
                source_id?: string;
                since?: string | number;
                until?: string | number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @description A dismissal with these filters takes them */
                        open: number;
                        /** @description Those of them that a resubmission takes */
                        resubmittable: number;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "rejected.dismiss_many": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    code?: string;
                    /** @description The store that the record named, which need not exist */
                    store_id?: string;
                    source_id?: string;
                    /** @description ISO 8601, RFC 2822, Unix time, or a time ago such as `-1h` */
                    since?: string | number;
                    /** @description ISO 8601, RFC 2822, Unix time, or a time ago such as `-1h` */
                    until?: string | number;
                    ids?: string[];
                    /**
                     * @description How many the job takes up in a second
                     * @default 1000
                     */
                    per_second?: number;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "rejected.resubmit_many": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    code?: string;
                    /** @description The store that the record named, which need not exist */
                    store_id?: string;
                    source_id?: string;
                    /** @description ISO 8601, RFC 2822, Unix time, or a time ago such as `-1h` */
                    since?: string | number;
                    /** @description ISO 8601, RFC 2822, Unix time, or a time ago such as `-1h` */
                    until?: string | number;
                    ids?: string[];
                    /**
                     * @description How many the job takes up in a second
                     * @default 1000
                     */
                    per_second?: number;
                    /** @description Takes the place of the unknown store that the record named */
                    to_store_id?: string;
                    /** @description The right store for each of several unknown ones */
                    store_map?: {
                        [key: string]: string;
                    };
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "rejected.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RejectedDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "rejected.dismiss": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RejectedDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "rejected.resubmit": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Takes the place of the unknown store that the record named */
                    to_store_id?: string;
                    /** @description Mended JSON, which ingest reads in place of the record. Needs an unlimited key */
                    value?: string;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RejectedDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "session.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "session.open": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "session.close": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                store_id?: string;
                uid?: string;
                api_url?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Source"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description A unique name of your own, which also works in its paths */
                    uid?: string | null;
                    name?: string;
                    /**
                     * @description The common DTO, or the platform's own object
                     * @enum {string}
                     */
                    payload?: "dto" | "platform";
                    /** @description The shop's own fields of an order that are passed on in `metadata` */
                    metadata_keys?: string[];
                    /** @description Our store for each store view or sales channel. Null drops its events; `*` stands for all others */
                    store_map?: {
                        [key: string]: string | null;
                    };
                    /** @description Whether the source has an inbox topic of its own */
                    inbox?: boolean;
                    /** @description The shop's base address */
                    api_url?: string | null;
                    /** @description The address at which this shop reaches ingest, in place of `CARTWIRE_INGEST_URL` */
                    ingest_url?: string | null;
                    /** @description Requests to the shop at one time */
                    max_concurrency?: number;
                    /** @description Requests to the shop */
                    rate_limit_per_second?: number;
                    /** @description How often to reconcile with the shop, where the source has credentials. Null switches that off */
                    sync_interval_seconds?: number | null;
                    /** @description Shopware: the name in the app's manifest */
                    app_name?: string;
                    /** @description The store of all that `store_map` does not place */
                    store_id?: string;
                    /** @description What the shop signs with. For Shopware, the app secret */
                    secret?: string;
                    /** @description For the shop's API */
                    credentials?: ({
                        /** @constant */
                        type: "bearer";
                        token: string;
                    } | {
                        /** @constant */
                        type: "oauth1";
                        consumer_key: string;
                        consumer_secret: string;
                        access_token: string;
                        access_token_secret: string;
                    } | {
                        /** @constant */
                        type: "client_credentials";
                        client_id: string;
                        client_secret: string;
                    } | {
                        /** @constant */
                        type: "consumer_key";
                        consumer_key: string;
                        consumer_secret: string;
                    }) | null;
                    /** @description Loads thin messages from here in place of the API: a URL with `{id}`, and perhaps `{kind}` */
                    load_url?: string | null;
                    /** @enum {string} */
                    platform: "magento" | "shopware" | "woocommerce" | "shopify";
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Source"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Source"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.delete": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.update": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description A unique name of your own, which also works in its paths */
                    uid?: string | null;
                    name?: string;
                    /**
                     * @description The common DTO, or the platform's own object
                     * @enum {string}
                     */
                    payload?: "dto" | "platform";
                    /** @description The shop's own fields of an order that are passed on in `metadata` */
                    metadata_keys?: string[];
                    /** @description Our store for each store view or sales channel. Null drops its events; `*` stands for all others */
                    store_map?: {
                        [key: string]: string | null;
                    };
                    /** @description Whether the source has an inbox topic of its own */
                    inbox?: boolean;
                    /** @description The shop's base address */
                    api_url?: string | null;
                    /** @description The address at which this shop reaches ingest, in place of `CARTWIRE_INGEST_URL` */
                    ingest_url?: string | null;
                    /** @description Requests to the shop at one time */
                    max_concurrency?: number;
                    /** @description Requests to the shop */
                    rate_limit_per_second?: number;
                    /** @description How often to reconcile with the shop, where the source has credentials. Null switches that off */
                    sync_interval_seconds?: number | null;
                    /** @description Shopware: the name in the app's manifest */
                    app_name?: string;
                    /** @description The store of all that `store_map` does not place */
                    store_id?: string;
                    /** @description What the shop signs with. For Shopware, the app secret */
                    secret?: string;
                    /** @description For the shop's API */
                    credentials?: ({
                        /** @constant */
                        type: "bearer";
                        token: string;
                    } | {
                        /** @constant */
                        type: "oauth1";
                        consumer_key: string;
                        consumer_secret: string;
                        access_token: string;
                        access_token_secret: string;
                    } | {
                        /** @constant */
                        type: "client_credentials";
                        client_id: string;
                        client_secret: string;
                    } | {
                        /** @constant */
                        type: "consumer_key";
                        consumer_key: string;
                        consumer_secret: string;
                    }) | null;
                    /** @description Loads thin messages from here in place of the API: a URL with `{id}`, and perhaps `{kind}` */
                    load_url?: string | null;
                    /** @description Fields as you last read them. If one has changed since, the answer is 409 and nothing is saved */
                    expected?: {
                        [key: string]: unknown;
                    };
                    readonly id?: unknown;
                    readonly platform?: unknown;
                    readonly url?: unknown;
                    readonly inbox_topic?: unknown;
                    readonly credentials_type?: unknown;
                    readonly registered_shop_url?: unknown;
                    readonly secrets_changed_at?: unknown;
                    readonly secrets_error?: unknown;
                    readonly can_sync?: unknown;
                    readonly health?: unknown;
                    readonly activity?: unknown;
                    readonly created_at?: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Source"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.check": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Source"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.connect": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description The address at which this shop reaches ingest, in place of `CARTWIRE_INGEST_URL` */
                    ingest_url?: string | null;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceConnect"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.get_kit": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/zip": unknown;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "syncs.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["SourceSync"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "syncs.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Entities changed at or after this time are checked */
                    since: string | number;
                    kinds?: ("order" | "product" | "customer")[];
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceSync"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "syncs.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                sync_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceSync"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "syncs.cancel": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
                sync_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceSync"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "sources.test": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceConnection"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "overview.get_stats": {
        parameters: {
            query?: {
                endpoint_id?: string;
                since?: string | number;
                until?: string | number;
                grain?: "minute" | "hour" | "day";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @enum {string} */
                        grain: "minute" | "hour" | "day";
                        data: {
                            /**
                             * Format: date-time
                             * @description The start of its minute, hour or day, in UTC
                             */
                            at: string;
                            /** @description Attempts, like `failed` */
                            succeeded: number;
                            failed: number;
                            dead_lettered: number;
                            latency_ms_avg: number | null;
                            latency_ms_max: number | null;
                        }[];
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "stores.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                account_id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Store"][];
                        next_cursor: string | null;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "stores.create": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string;
                    /** @description The merchant. An account that does not exist yet is made */
                    account_id?: string | null;
                    /** @description For a partner's own store, which has no account */
                    partner_id?: string | null;
                    /** @description Holds the store's deliveries */
                    paused?: boolean;
                    notify_emails?: string[];
                    id: string;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Store"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "stores.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Store"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "stores.update": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string;
                    /** @description The merchant. An account that does not exist yet is made */
                    account_id?: string | null;
                    /** @description For a partner's own store, which has no account */
                    partner_id?: string | null;
                    /** @description Holds the store's deliveries */
                    paused?: boolean;
                    notify_emails?: string[];
                    /** @description Fields as you last read them. If one has changed since, the answer is 409 and nothing is saved */
                    expected?: {
                        [key: string]: unknown;
                    };
                    readonly id?: unknown;
                    readonly created_at?: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Store"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "stores.create_portal_link": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @default 3600 */
                    expires_in_seconds?: number;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        url: string;
                        /** @description The token in the link; it also works as a bearer token */
                        token: string;
                        /** Format: date-time */
                        expires_at: string;
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "templates.preview": {
        parameters: {
            query?: never;
            header?: {
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description Makes the body, in place of the envelope
                     * @example null
                     */
                    template?: {
                        /**
                         * @description It also decides how values are escaped
                         * @default application/json
                         */
                        content_type?: string;
                        /** @description Liquid over the envelope's fields, such as `{{ data.object.number }}` */
                        body: string;
                    } | null;
                    /** @enum {string} */
                    method?: "POST" | "PUT" | "PATCH";
                    /** @enum {string} */
                    payload?: "published" | "thin" | "latest";
                    /**
                     * @description Whether a source's events also bring the platform's own object
                     * @example false
                     */
                    platform_object?: boolean;
                    /**
                     * @description The pinned version, by type
                     * @example {}
                     */
                    schema_versions?: {
                        [key: string]: number;
                    };
                    /** @example [] */
                    withheld_fields?: string[];
                    /** @description A logged event */
                    event_id?: string;
                    /**
                     * @description Without `event_id`, the catalogue's example of this is taken
                     * @default order.placed
                     */
                    type?: string;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BodyPreview"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    "templates.list_starters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: {
                            id: string;
                            name: string;
                            template: {
                                /**
                                 * @description It also decides how values are escaped
                                 * @default application/json
                                 */
                                content_type: string;
                                /** @description Liquid over the envelope's fields, such as `{{ data.object.number }}` */
                                body: string;
                            };
                        }[];
                    };
                };
            };
            default: components["responses"]["Problem"];
        };
    };
}
