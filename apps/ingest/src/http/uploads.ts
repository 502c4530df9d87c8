import { LIMITS } from '#contracts';

/** Bodies up to this size may also use a reserve, so that large ones never keep them out. */
const SMALL_BYTES = 256 << 10;
const RESERVE_BYTES = 16 << 20;

export interface Upload {
  /** The key or the source that it comes from. */
  readonly sender: string;
  bytes: number;
  /** Ends the upload. Unset once its body is whole, since refusing it would then free nothing. */
  refuse: (() => void) | undefined;
}

/** Counts the bodies that are in memory. When there is no room, the sender who holds most loses its largest upload. */
export class Uploads {
  private readonly all = new Set<Upload>();
  private bytes = 0;

  constructor(private readonly limit: number = LIMITS.uploadsBytes) {}

  /** Counts an upload at a new size. That may refuse others, or this one. */
  resize(upload: Upload, bytes: number): void {
    this.all.add(upload);
    this.bytes += bytes - upload.bytes;
    upload.bytes = bytes;
    const limit = this.limit + (bytes <= SMALL_BYTES ? RESERVE_BYTES : 0);
    while (this.bytes > limit && this.all.has(upload)) {
      const victim = this.victimFor(upload);
      this.release(victim);
      victim.refuse?.();
    }
  }

  has(upload: Upload): boolean {
    return this.all.has(upload);
  }

  release(upload: Upload): void {
    if (this.all.delete(upload)) this.bytes -= upload.bytes;
  }

  /** The upload to refuse so that `newcomer` fits. Among equals that is the newcomer, so that the others can finish. */
  private victimFor(newcomer: Upload): Upload {
    const bytesBySender = new Map<string, number>();
    for (const { sender, bytes } of this.all) bytesBySender.set(sender, (bytesBySender.get(sender) ?? 0) + bytes);
    let victim = newcomer;
    for (const upload of this.all) {
      const excess =
        bytesBySender.get(upload.sender)! - bytesBySender.get(victim.sender)! || upload.bytes - victim.bytes;
      if (upload.refuse && excess > 0) victim = upload;
    }
    return victim;
  }
}
