// Requests go to the service beside this page, which a proxy may have put under a path prefix.
const servers = [{ url: new URL(".", location.href).href }];

fetch("openapi.json")
  .then((reply) => reply.json())
  .then((spec) =>
    SwaggerUIBundle({ spec: { ...spec, servers }, dom_id: "#reference", deepLinking: true, validatorUrl: null }),
  );
