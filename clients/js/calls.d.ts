// The shapes of a client's methods.

/** A message in a request, where any field may be left out. */
export type Input<Message> = Message extends unknown[] | Record<string, string>
  ? Message
  : Message extends object
    ? { [Field in keyof Message]?: Input<Message[Field]> }
    : Message;

export interface CallOptions {
  /** Ends the call, which may or may not have taken effect. */
  signal?: AbortSignal;
}

export type Call<Request, Response> = (
  request?: Input<Request>,
  options?: CallOptions,
) => Promise<Response>;

/** The stream opens at the first read, and leaving the loop closes it. */
export type Stream<Request, Response> = (
  request: Input<Request>,
  options?: CallOptions,
) => AsyncGenerator<Response, void>;
