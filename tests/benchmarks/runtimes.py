"""ONNX Runtime and OpenVINO as peers for speed.py. Each function gives another, which answers a list of windows."""

import hashlib
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import torch
import transformers


def feed(window):
    ids = numpy.array([window], dtype=numpy.int64)
    return {"input_ids": ids, "attention_mask": numpy.ones_like(ids)}


def made(name, stage, make):
    """Converting a model takes longer than timing it, so each stage's file is kept."""
    file = Path(tempfile.gettempdir(), "outspan-peers", hashlib.sha256(name.encode()).hexdigest()[:16], stage)
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        make(str(file))
    return str(file)


def exported(name, window):
    def export(file):
        model = transformers.AutoModelForQuestionAnswering.from_pretrained(name, attn_implementation="eager").eval()
        inputs = {key: torch.from_numpy(value) for key, value in feed(window).items()}
        axes = {key: {0: "batch", 1: "tokens"} for key in inputs}
        torch.onnx.export(
            model, tuple(inputs.values()), file, input_names=list(inputs), dynamic_axes=axes, dynamo=False
        )

    return made(name, "plain.onnx", export)


def onnx_runtime(name, precision, windows, threads, streams):
    import onnx
    import onnxruntime
    from onnxruntime import quantization
    from onnxruntime.transformers import optimizer

    config = transformers.AutoConfig.from_pretrained(name)

    def fuse(file):
        sizes = {"num_heads": config.num_attention_heads, "hidden_size": config.hidden_size}
        optimizer.optimize_model(exported(name, windows[0]), "bert", **sizes).save_model_to_file(file)

    def quantize(file):
        quantization.quantize_dynamic(fused, file, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})

    fused = made(name, "fused.onnx", fuse)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads // streams
    session = onnxruntime.InferenceSession(made(name, "int8.onnx", quantize) if precision == "int8" else fused, options)
    pool = ThreadPoolExecutor(streams)
    return lambda some: list(pool.map(lambda window: session.run(None, feed(window)), some))


def openvino(name, precision, windows, threads, streams):
    import nncf
    import openvino

    def quantize(file):
        samples = nncf.Dataset(windows[:8], feed)
        settings = {"model_type": nncf.ModelType.TRANSFORMER, "subset_size": 8}
        openvino.save_model(nncf.quantize(core.read_model(plain), samples, **settings), file)

    core, plain = openvino.Core(), exported(name, windows[0])
    settings = {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": threads}
    settings["INFERENCE_PRECISION_HINT"] = "bf16" if precision == "bf16" else "f32"
    model = core.compile_model(made(name, "int8.xml", quantize) if precision == "int8" else plain, "CPU", settings)
    queue = openvino.AsyncInferQueue(model, streams)

    def answer(some):
        for window in some:
            queue.start_async(feed(window))
        queue.wait_all()

    return answer
