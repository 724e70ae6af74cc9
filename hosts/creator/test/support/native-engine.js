// A stand-in for `cc` on a native platform, which cannot run here. It keeps what the C++ side would be given.

const record = () => () => {};
export const _decorator = { ccclass: record, menu: record, executeInEditMode() {}, disallowMultiple() {} };
_decorator.property = (_, name) => (name === undefined ? () => {} : undefined);

export const logged = [];
export const error = (_, message) => logged.push(message);
export const warn = error;
export const Enum = (values) => values;
export const CCObject = { Flags: {} };
export const UIVertexFormat = {};
export const gfx = { BlendFactor: new Proxy({}, { get: (_, name) => name }) };

class Value {
  set(...given) {
    Object.assign(this, given.length === 1 ? given[0] : { values: given });
  }
  equals(other) {
    return JSON.stringify(this) === JSON.stringify(other);
  }
  strictEquals = this.equals;
}
export { Value as Color, Value as Mat4, Value as Quat, Value as Vec3 };

export class Asset {
  isValid = true;
  refCount = 0;
  constructor(fields) {
    Object.assign(this, fields);
  }
  addRef() {
    this.refCount++;
  }
  decRef() {
    this.refCount--;
  }
}
export class TextAsset extends Asset {}
export class Texture2D extends Asset {
  getGFXTexture = () => this.name;
  getGFXSampler = () => 'sampler';
}
class Unused {}
export { Unused as BufferAsset, Unused as JsonAsset, Unused as RenderTexture, Unused as SpriteAtlas };
export { Unused as SpriteFrame, Unused as UITransform };

export class Material {
  passes = [{ blendState: { targets: [{ blendSrc: 'ONE' }] } }];
  initialize() {}
  recompileShaders() {}
  overridePipelineStates({ blendState }) {
    this.blend = blendState.targets[0];
  }
}
export const renderer = { MaterialInstance: Material };

export class Node {
  isValid = true;
  children = [];
  _uiProps = { localOpacity: 1 };
  worldMatrix = { m00: 1, m01: 0, m02: 0, m04: 0, m05: 1, m06: 0, m12: 0, m13: 0, m14: 0 };
  constructor(name) {
    this.name = name;
  }
  addChild(child) {
    this.children.push(child);
  }
  static EventType = {};
  on() {}
  off() {}
  setRTS() {}
  destroy() {}
}

class Entity {
  renderDrawInfoArr = [];
  constructor(type) {
    this.type = type;
  }
  setNode(node) {
    if (node) node.entity = this;
  }
  addDynamicRenderDrawInfo(info) {
    this.renderDrawInfoArr.push(info);
  }
  removeDynamicRenderDrawInfo() {
    this.renderDrawInfoArr.pop();
  }
}

export class UIRenderer {
  isValid = true;
  node = new Node('hero');
  color = { r: 255, g: 255, b: 255, a: 255 };
  renderEntity = this.createRenderEntity();
  createRenderEntity() {
    return new Entity(0);
  }
  getComponent() {}
  onEnable() {}
  onDisable() {}
  onDestroy() {}
}

export const meshBuffer = {
  vData: new Float32Array(7 * 65535),
  iData: new Uint16Array(1 << 16),
  indexOffset: 0,
  setDirty() {},
};
let usedVertices = 0;

const accessor = {
  id: 5,
  reset: () => (meshBuffer.indexOffset = 0),
  appendIndices(_, indices) {
    meshBuffer.iData.set(indices, meshBuffer.indexOffset);
    meshBuffer.indexOffset += indices.length;
  },
};

export class RenderData {
  static createStaticVBAccessor = () => accessor;
  static add = () => new RenderData();
  static remove() {}
  accessor = accessor;
  resize(vertexCount) {
    const vertexOffset = (usedVertices += vertexCount) - vertexCount;
    const vb = meshBuffer.vData.subarray(7 * vertexOffset, 7 * usedVertices);
    Object.assign(this, { vertexCount, chunk: { bufferId: 0, meshBuffer, vertexOffset, vb } });
  }
  /** `setIBCount(6)` on the draw info leaves `given.IBCount` at 6. */
  initRenderDrawInfo(component) {
    const given = {};
    const get = (_, name) =>
      name === 'given' ? given : (value) => (given[name.slice('set'.length)] = value);
    component.renderEntity.addDynamicRenderDrawInfo((this.renderDrawInfo = new Proxy({}, { get })));
  }
}

export class System {
  static Priority = {};
}
export const Director = {};
export const game = { inited: true };
export const assetManager = {
  loadBundle: (_, done) => done(null),
  loadAny: (_, done) => done(null, new Asset()),
};
export const director = {
  root: { batcher2D: { registerBufferAccessor() {} }, device: { capabilities: {} } },
  registerSystem: (_, system) => (director.system = system),
  on: (_, listener) => (director.beforeDraw = listener),
  tick: (seconds) => (director.system.postUpdate(seconds), director.beforeDraw()),
};
