// The words that a viewer may read in free text. They are those of Cartwire's own messages, of its fields and states,
// and of common errors. None tells who somebody is, or where they live.

const wordsIn = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Each is somebody's name as well, so with a capital it counts only where a sentence begins. */
export const ALSO_NAMES = wordsIn(`
  a an as be by can chain day do due field fields free go he hour in key keys last line link list long low made may
  more new no null on one or page pass pay post price read ready return sales see self set sign so start state still
  stock store street test to true valid version well
`);

export const WORDS = wordsIn(`
  about accept accepted access account accounts active add additional address addresses after again against all allowed
  already also altname among amount and another answer answered any api are array arrays asked at attempt attempts auth
  authorization authorized available backlog bad barcode basic batch bearer because been before begin behind being
  between billing body bool boolean both breaker broken budget busy but bytes cancelled cannot captured carrier cart
  cartwire catalogue cel cert certificate changed changes channel characters check checked checkout city client close
  closed code company complete completed conflict connect connection constant contains content could count country
  coupon coupons cover create created credentials currency customer customers damaged data database date decimal
  decrypted deeper default delete deleted delivered deliveries delivery denied depth description detail details did
  disabled discarded discount does domain done double down draft duplicate each element else email empty encrypted
  encryption end endpoint endpoints ends entities entity envelope equal erased error errors evaluated event events every
  exceeded exception exhausted exist exists expected expired expression failed failing fails failure false fatal fault
  fee fetches fewer filter filtered final find finds first fit followed for forbidden format found from fulfilled
  fulfillment gateway get give given gives gone got had handover has have header headers held here hold holds host
  hostname hours html http https id idempotency ids if inactive inbox include input int integer internal into invalid
  inventory invoice is iso it item items its json judged kind known lack larger late latest least length less levels
  limit lines listing load loaded loading location locked log logged lose magento maintenance make makes malformed many
  map match matched matches matching message messages metadata method minutes mismatch missed missing most ms must name
  names needed needs neither nested network never next none nor not note nothing now nul number numbers oauth object
  objects observation of off ok old only open operator option options order ordering orders other our out over overflow
  overload own paid parse partial partially parts password past path pattern paused payload payment payments pending
  permission permissions phone placed platform please position postal postcode private problem problems process
  processed processing product products properties property proxy public publish published quantity queued rate reason
  received record recovered redirect redirects refund refunded refunds refuse refused refuses region rejected remove
  replay request requests required reset resolve resource response restored result retry retrying route saved schema
  seconds secret secrets send sender sent server service settings several shipment shipments shipped shipping shop
  shopify shopware should side signature signed since single size sku skipped socket source sources specversion starts
  status steps stopped stored stores string subtotal success such switched sync synced syntax tags take takes tax
  temporarily text than that the their them then there these they this time timed timeout timestamp title tls today
  token told too topic topics total totals tracking try turn type types unable unauthorized unavailable undefined under
  unexpected unfulfilled unhealthy unknown unmapped unprocessable unreadable unsaved unsupported until up update updated
  upstream url use used user utc utf validation value values variant variants vat verify view voided wait waited waiting
  warning was webhook webhooks were what when where which while whole with withheld within without woocommerce would
  write writes written wrong yet you your zero zip
  audit avro backfill binary cbor cloudevent converter debezium encoding framing gzip kafka latin like looks messagepack outbox plain
  fanout handle ingest protobuf registry router serializer tombstone xml zstd
  backslash costly csv deeply digits division follows large quote quotes range results root skip stand tag template templates
  eai econnrefused econnreset ehostunreach emfile enetunreach enotfound epipe eproto err etimedout getaddrinfo ssl und
`);
