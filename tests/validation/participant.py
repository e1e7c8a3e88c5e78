"""Joins a kernel from proto/ alone. It needs the fixture `protocol`."""

import queue

import grpc


def take_part(address, role, name, token, answer):
    from rescuesim.v1 import kernel_pb2, kernel_pb2_grpc

    requests = queue.Queue()
    hello = kernel_pb2.Hello(protocol_version=1, role=role, name=name, token=token)
    requests.put(kernel_pb2.JoinRequest(hello=hello))
    with grpc.insecure_channel(address) as channel:
        pieces = b""
        for message in kernel_pb2_grpc.KernelServiceStub(channel).Join(iter(requests.get, None)):
            if message.HasField("fragment"):
                pieces += message.fragment.data
                if not message.fragment.last:
                    continue
                message, pieces = kernel_pb2.JoinResponse.FromString(pieces), b""
            if message.HasField("finish"):
                requests.put(None)
                return message.finish.error
            kind = message.WhichOneof("body")
            requests.put(kernel_pb2.JoinRequest(**answer(kind, getattr(message, kind))))
